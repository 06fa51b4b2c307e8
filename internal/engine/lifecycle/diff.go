package lifecycle

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

// difference is a plan for an existing object. It is made from the configuration and the state alone, as
// the framework's own has already marked every computed value unknown.
type difference struct {
	planned field.Values
	// replacing are the arguments that force a replacement.
	replacing []string
	// believed are the arguments that the cloud hides, and that are recorded as configured.
	believed []string
}

func (m *managed[T]) diff(ctx context.Context, s *instance[T], config, prior field.Values) (difference, error) {
	d := difference{planned: maps.Clone(prior)}
	d.planned[timeoutsName] = config[timeoutsName]
	for _, f := range m.fields {
		want, wanted := m.wanted(f, s.record, config)
		if !wanted || f.Name == string(m.kind.Label) || f.Name == kind.Tags {
			continue
		}
		have := prior[f.Name]
		same, err := m.same(ctx, s, f, want, prior)
		if err != nil {
			return d, err
		}
		// The CLI lets the stored value stand in for a configured one, but not a null.
		if same && (!have.IsNull() || config[f.Name].IsNull()) {
			continue
		}
		d.planned[f.Name] = want
		switch {
		case same || !f.Is(field.Immutable):
		case f.Is(field.Hidden) && have.IsNull() && s.record.Adopted:
			d.believed = append(d.believed, f.Name)
		default:
			d.replacing = append(d.replacing, f.Name)
		}
	}
	if err := m.planNameAndTags(s.record, config, prior, d.planned); err != nil {
		return d, err
	}
	changed := m.changed(config, prior, d.planned)
	for _, f := range m.fields {
		if config[f.Name].IsNull() && dependsOnAny(f.Attribute, changed) && field.Equal(d.planned[f.Name], prior[f.Name]) {
			d.planned[f.Name] = f.Type.Unknown()
		}
	}
	return d, nil
}

func (m *managed[T]) planNameAndTags(r record, config, prior, planned field.Values) error {
	if m.kind.Label == "" {
		return nil
	}
	planTags(m.env.Defaults, r, config, prior, planned)
	return planLabel(m.kind.Label, m.env.Defaults, r, config, prior, planned)
}

// wanted is the value that the configuration asks for, if it asks for one.
func (m *managed[T]) wanted(f field.Field[T], r record, config field.Values) (tfValue, bool) {
	switch value := config[f.Name]; {
	case !value.IsNull():
		return value, true
	case f.Default != nil && !allKnown(config, f.Dependencies):
		return f.Type.Unknown(), true
	case f.Default != nil:
		return f.Default(m.fields.Decode(config))
	default:
		return f.Type.Empty(), slices.Contains(r.Configured, f.Name)
	}
}

func (m *managed[T]) same(ctx context.Context, s *instance[T], f field.Field[T], want tfValue, prior field.Values) (bool, error) {
	have := prior[f.Name]
	switch {
	// An imported object's rules may be in the configuration as resources, so it is left as it is.
	case f.Is(field.CreateOnly) && s.record.Adopted && field.AsFlag(want), f.Is(field.Hidden) && s.record.Adopted && field.Has(have) && field.Blank(have):
		return true, nil
	case !field.Known(want):
		return false, nil
	case f.Type.Same(want, have):
		return true, nil
	}
	if reference, ok := m.kind.ReferenceOf(f.Name); ok && !field.Blank(want) && !field.Blank(have) {
		return s.sameTarget(ctx, reference, field.AsText(want), prior.Text(reference.Resolved))
	}
	return false, nil
}

// sameTarget decides whether a spelling means the referenced UUID, offline if it can.
func (s *instance[T]) sameTarget(ctx context.Context, reference kind.Reference, spelling, id string) (bool, error) {
	target, alias := reference.Target, s.record.Aliases[id]
	if id != "" && !cloud.IsUUID(spelling) && alias != "" && (alias == target.AliasOf(spelling) || !target.Renamable) {
		return alias == target.AliasOf(spelling), nil
	}
	resolved, err := target.Resolve(ctx, s.region, spelling)
	if err == nil && id == "" {
		err = cloud.Fail(cloud.NoAnswer, "the state lacks the UUID", "A refresh in a region that answers fills it in.")
	}
	if err != nil {
		return false, cloud.Evidence(err).About(reference.Attribute).Adding(
			"Holdfast cannot tell whether %q is the object that the state refers to, and does not guess: a wrong guess could replace this one. "+
				"Plan again once it can be looked up, or use the UUID.", spelling)
	}
	return resolved == id, nil
}

// changed names the attributes that an update has to send.
func (m *managed[T]) changed(config, prior, planned field.Values) []string {
	var names []string
	sendable := cloud.Where(m.fields, func(f field.Field[T]) bool {
		return f.Put != nil && !f.Is(field.Immutable|field.Local)
	})
	for _, f := range sendable {
		want, have := planned[f.Name], prior[f.Name]
		asked := !config[f.Name].IsNull()
		if !field.Known(want) && asked || field.Known(want) && !field.Equal(want, have) && !f.Type.Same(want, have) {
			names = append(names, f.Name)
		}
	}
	for _, f := range sendable {
		if !config[f.Name].IsNull() && dependsOnAny(f.Attribute, names) && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func dependsOnAny(attribute field.Attribute, changed []string) bool {
	return slices.ContainsFunc(attribute.Dependencies, func(dependency string) bool { return slices.Contains(changed, dependency) })
}

// pick is an object with only the named fields set. A null clears its field, and a value that is not known
// yet is stood in for, so that a back end can still refuse it.
func (m *managed[T]) pick(values field.Values, names []string) T {
	var object T
	for _, f := range m.fields {
		if value := values[f.Name]; f.Put != nil && slices.Contains(names, f.Name) {
			if !field.Known(value) {
				value = f.Type.Sample()
			}
			f.Put(&object, value)
		}
	}
	return object
}
