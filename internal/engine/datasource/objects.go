package datasource

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

const allowEmpty = "allow_empty"

// One is a kind's singular data source.
func One[T cloud.Object](k *kind.Kind[T]) func() datasource.DataSource {
	doc := fmt.Sprintf("Finds exactly one %s. In an outage it fails, and the whole plan with it; the resource `%s` holds instead.",
		cloud.KindOf[T]().Noun(), kind.PinName(cloud.KindOf[T]()))
	return filtered(k, k.TypeName(), doc, filter.Results(k).Attributes(), nil,
		func(ctx context.Context, region *view.Region, config field.Values) (field.Values, error) {
			object, err := filter.One(ctx, k, region, field.Split(config[filter.Name]))
			if err != nil {
				return nil, err
			}
			return filter.Show(ctx, k, region, object)
		})
}

// Many is a kind's plural data source.
func Many[T cloud.Object](k *kind.Kind[T]) func() datasource.DataSource {
	plural, ids := string(cloud.KindOf[T]().Plural()), field.List(field.UUID)
	objects := field.Type{Shape: field.ObjectsShape, Members: filter.Results(k).Attributes()}
	results := []field.Attribute{
		{Name: plural, Type: objects, Doc: "The matches, by name."},
		{Name: "ids", Type: ids.Type, Doc: "Their UUIDs, in the same order."},
	}
	arguments := []field.Attribute{{Name: allowEmpty, Type: field.Flag.Type,
		Doc: "Whether finding nothing is fine. By default it is an error, because an empty list destroys whatever is built on it with `for_each`."}}
	doc := fmt.Sprintf("Finds all %s that match. In an outage it fails; it never gives a part of the list.", cloud.KindOf[T]().Plural().Noun())
	return filtered(k, kind.TypeName(cloud.KindOf[T]().Plural()), doc, results, arguments,
		func(ctx context.Context, region *view.Region, config field.Values) (field.Values, error) {
			found, err := filter.All(ctx, k, region, field.Split(config[filter.Name]))
			if err != nil {
				return nil, err
			}
			if len(found) == 0 && !field.AsFlag(config[allowEmpty]) {
				return nil, filter.NoMatch(cloud.KindOf[T]()).Adding("If none is a valid answer, set %s = true.", allowEmpty)
			}
			if len(found) == 0 {
				if err := region.Session.Probe(ctx, []*view.Region{region})[0].Err; err != nil {
					return nil, err
				}
			}
			elementType, elements := field.ObjectType(objects.Members), make([]tftypes.Value, len(found))
			for i, object := range found {
				values, err := filter.Show(ctx, k, region, object)
				if err != nil {
					return nil, err
				}
				elements[i] = values.Join(elementType)
			}
			return field.Values{
				plural: tftypes.NewValue(objects.Terraform(), elements), "ids": ids.Encode(kind.IDs(found)), kind.Region: field.String(region.Name),
			}, nil
		})
}

func filtered[T cloud.Object](k *kind.Kind[T], name, doc string, results, arguments []field.Attribute,
	read func(context.Context, *view.Region, field.Values) (field.Values, error),
) func() datasource.DataSource {
	return source{
		name: name, doc: doc, filters: func() []field.Attribute { return filter.Attributes(k) },
		attributes: func() map[string]schema.Attribute {
			attributes := declare(arguments, results)
			attributes[kind.Region] = filter.RegionSchema
			return attributes
		},
		read: func(ctx context.Context, env *kind.Env, config field.Values) (field.Values, error) {
			region, err := env.Session.RegionOr(ctx, config.Text(kind.Region))
			if err != nil {
				return nil, err
			}
			values, err := read(ctx, region, config)
			return values, inRegion(region, err)
		},
	}.constructor()
}

func declare(arguments, results []field.Attribute) map[string]schema.Attribute {
	attributes := field.Schema(results, field.Results)
	maps.Copy(attributes, field.Schema(arguments, field.Arguments))
	return attributes
}

func inRegion(region *view.Region, err error) error {
	if err == nil {
		return nil
	}
	located := *cloud.Evidence(err)
	if located.Class != cloud.NoAnswer {
		located.Cause += " in " + region.Name
		return &located
	}
	located.Cause = "region " + region.Name + " is unverified: " + located.Cause
	return located.Adding("A data source remembers nothing, so it cannot hold. Plan again once the region is back, or use a holdfast_existing_... resource, which can.")
}
