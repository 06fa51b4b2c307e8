package datasource

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// Lister is a kind, as far as the inventory needs one.
type Lister interface {
	Kind() cloud.Kind
	Label() kind.Label
	// Own lists the project's objects that match a filter.
	Own(ctx context.Context, region *view.Region, filter field.Values) ([]cloud.Object, error)
}

// Marked lists a region's objects whose name and tags match a filter, of all the kinds that carry those.
func Marked[L Lister](ctx context.Context, kinds []L, region *view.Region, marks field.Values) ([]cloud.Object, error) {
	var all []cloud.Object
	for _, lister := range kinds {
		if lister.Label() == "" || !cloud.Supports(region.Session.Backend, lister.Kind()) {
			continue
		}
		objects, err := lister.Own(ctx, region, marks)
		if err != nil && !kind.IsAbsent(err) {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

var regionsArgument = field.Attribute{Name: "regions", Type: field.Set(field.Region).Type, Doc: "The regions to ask. By default all that the cloud lists, and the provider's."}

func text(name, doc string, get func(cloud.Object) string) field.Field[cloud.Object] {
	return field.Derived(name, field.Text(field.Prose), get, 0, doc)
}

var inventoried = field.Objects(
	text("type", "The resource type that would manage it.", func(o cloud.Object) string { return kind.TypeName(o.Kind()) }),
	text(kind.ID, "Its UUID.", func(o cloud.Object) string { return o.Base().ID }),
	text(kind.Region, "Its region.", func(o cloud.Object) string { return o.Base().Region }),
	text("name", "Its name as the cloud has it; for a floating IP, its description.", func(o cloud.Object) string {
		return cloud.WithoutToken(o.Base().Name.Or(o.Base().Description.Value))
	}),
	text("import_id", "The ID that imports it.", importid.Format),
	field.Derived(kind.Tags, kind.TagSet, func(o cloud.Object) []string { return o.Base().Tags.Value }, 0, "All its tags."),
)

// Inventory is holdfast_inventory.
func Inventory[L Lister](kinds []L) func() datasource.DataSource {
	return source{
		name:    "holdfast_inventory",
		doc:     "Lists everything that the project owns under a tag or a name prefix. It fails if a region does not answer.",
		filters: filter.LabelAttributes,
		attributes: func() map[string]schema.Attribute {
			return declare([]field.Attribute{regionsArgument}, []field.Attribute{{Name: "objects", Type: inventoried.Type, Doc: "The objects, by region, type and name."}})
		},
		read: func(ctx context.Context, env *kind.Env, config field.Values) (field.Values, error) {
			regions, err := env.Session.RegionsOr(ctx, config.Texts(regionsArgument.Name))
			slices.SortFunc(regions, func(a, b *view.Region) int { return cmp.Compare(a.Name, b.Name) })
			var all []cloud.Object
			for _, answer := range view.AskServing(ctx, env.Session, regions, func(region *view.Region) ([]cloud.Object, error) {
				return Marked(ctx, kinds, region, field.Split(config[filter.Name]))
			}) {
				all, err = append(all, answer.Value...), cmp.Or(err, inRegion(answer.Region, answer.Err))
			}
			return field.Values{"objects": inventoried.Encode(all)}, err
		},
	}.constructor()
}
