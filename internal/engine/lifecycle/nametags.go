package lifecycle

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

type tfValue = tftypes.Value

// marks are none while the provider is not configured, as in a move.
func (b *base[T]) defaults() kind.Defaults {
	if b.env == nil {
		return kind.Defaults{}
	}
	return b.env.Defaults
}

// ownTags are the tags that a resource puts on its object.
func ownTags(defaults kind.Defaults, config field.Values) []string {
	return retag(nil, nil, slices.Concat(config.Texts(kind.Tags), defaults.Tags))
}

// retag swaps our old tags for our new ones, and leaves everyone else's.
func retag(current, old, wanted []string) []string {
	tags := slices.Concat(wanted, cloud.Where(current, func(tag string) bool { return !slices.Contains(old, tag) }))
	// Neutron refuses two tags that differ only in case. The sort is stable, so ours wins.
	slices.SortStableFunc(tags, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(tags, strings.EqualFold)
}

// refreshNameAndTags works the label and the tags out of what the cloud has.
func refreshNameAndTags(label kind.Label, defaults kind.Defaults, stored, state field.Values) {
	if label == "" {
		return
	}
	if full := state[label.Full()]; field.Has(full) && (!field.Equal(full, stored[label.Full()]) || !field.Has(stored[string(label)])) {
		state[string(label)] = field.String(strings.TrimPrefix(field.AsText(full), defaults.Prefix))
	}
	if field.Has(state[kind.AllTags]) {
		state[kind.Tags] = kind.TagSet.Encode(cloud.Where(state.Texts(kind.AllTags), func(tag string) bool {
			if field.Has(stored[kind.Tags]) {
				return slices.Contains(stored.Texts(kind.Tags), tag)
			}
			return !slices.Contains(defaults.Tags, tag)
		}))
	}
}

// planLabel plans the name with its prefix. prior is empty for a create.
func planLabel(label kind.Label, defaults kind.Defaults, r record, config, prior, planned field.Values) error {
	short, full := string(label), label.Full()
	name := config[short]
	switch {
	case !name.IsNull():
	case len(prior) == 0 || slices.Contains(r.Configured, short):
		name = field.String("")
	case prior[full].IsNull():
		return nil // the API does not show it
	default:
		name = prior[short]
	}
	if !name.IsKnown() || defaults.Unknown {
		planned[short], planned[full] = name, field.Text(field.Prose).Type.Unknown()
		return nil
	}
	wanted := defaults.Prefix + field.AsText(name)
	if length := utf8.RuneCountInString(wanted); length > cloud.MaxText {
		return kind.Invalid(short, "With the name_prefix %q it has %d characters, and the cloud takes %d. Shorten one of them.",
			defaults.Prefix, length, cloud.MaxText)
	}
	if wanted != prior.Text(full) || prior[short].IsNull() {
		planned[short], planned[full] = name, field.String(wanted)
	}
	return nil
}

// planTags plans the tags with the defaults. prior is empty for a create.
func planTags(defaults kind.Defaults, r record, config, prior, planned field.Values) {
	tags := config[kind.Tags]
	if !field.Known(tags) || defaults.Unknown {
		planned[kind.AllTags] = kind.TagSet.Type.Unknown()
		if !tags.IsNull() {
			planned[kind.Tags] = tags
		}
		return
	}
	all := kind.TagSet.Encode(retag(prior.Texts(kind.AllTags), r.Tags, ownTags(defaults, config)))
	moved := !field.Set(field.Tag).Type.Same(all, prior[kind.AllTags])
	if moved {
		planned[kind.AllTags] = all
	}
	unlisted := slices.ContainsFunc(config.Texts(kind.Tags), func(tag string) bool {
		return !slices.Contains(prior.Texts(kind.Tags), tag) && !slices.Contains(defaults.Tags, tag)
	})
	switch {
	case !tags.IsNull() && (moved || unlisted || prior[kind.Tags].IsNull()):
		planned[kind.Tags] = tags
	case tags.IsNull() && moved:
		planned[kind.Tags] = kind.TagSet.Type.Empty()
	}
}

// warnOfPrefixRename is needed because `name` stays as typed, so nothing that uses it shows a change.
func (m *managed[T]) warnOfPrefixRename(s *instance[T], prior, planned field.Values, diagnostics *diag.Diagnostics) {
	short, full := string(m.kind.Label), m.kind.Label.Full()
	if short == "" || m.env.Defaults.Prefix == "" || !field.Has(prior[full]) || !field.Has(planned[full]) {
		return
	}
	if field.Equal(prior[short], planned[short]) && !field.Equal(prior[full], planned[full]) {
		diagnostics.AddWarning("name_prefix renames an existing object", fmt.Sprintf(
			"In the cloud, the %s of %s becomes %q, while its `%s` stays %q. Outputs and other providers' resources that need the real %[1]s must use `%[6]s`.",
			short, cloud.Label(s.known), planned.Text(full), short, planned.Text(short), full))
	}
}
