package filter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// All are the objects that match, by name. It is empty only if the region shows that it serves the project.
func All[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *view.Region, filter field.Values) ([]T, error) {
	return search(ctx, k, region, filter, func(query cloud.Query, match func(T) bool) ([]T, error) {
		objects, err := view.Of[T](region).List(ctx, query)
		return cloud.Where(objects, match), err
	})
}

// One is the only object that matches.
func One[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *view.Region, filter field.Values) (T, error) {
	found, err := search(ctx, k, region, filter, func(query cloud.Query, match func(T) bool) ([]T, error) {
		return view.Of[T](region).Find(ctx, query, match)
	})
	var none T
	switch {
	case err != nil:
		return none, err
	case len(found) == 0:
		return none, NoMatch(cloud.KindOf[T]())
	case len(found) > 1:
		return none, cloud.Fail(cloud.Invalid, "the filter has several matches",
			"Narrow it by id, project_id or tags. It matches:%s", cloud.Candidates(found)).About(Name)
	}
	return found[0], nil
}

// NoMatch is the error for a filter that finds nothing.
func NoMatch(of cloud.Kind) *cloud.Error {
	return cloud.Fail(cloud.Invalid, "the filter has no match",
		"No %s that this project can see has all that it asks for. Check the region, and the case of names and tags.", of.Noun()).About(Name)
}

func search[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *view.Region, filter field.Values,
	list func(cloud.Query, func(T) bool) ([]T, error),
) ([]T, error) {
	if err := region.Network().KnownFault(); err != nil {
		return nil, err
	}
	filter, err := k.Resolve(ctx, region, filter)
	if err != nil {
		return nil, cloud.Evidence(err).About(Name)
	}
	excluded, err := excludedBy(ctx, k, region, filter)
	if err != nil {
		return nil, err
	}
	active := cloud.Where(tests(k), func(t test[T]) bool { return says(t.Attribute, filter[t.Name]) })
	var blind string
	match := func(object T) bool {
		if name := hiddenFrom(k, active, object); name != "" {
			blind = name
		}
		return !excluded(object) && !slices.ContainsFunc(active, func(t test[T]) bool { return !t.match(filter[t.Name], object) })
	}
	var found []T
	if query := queryFor(k, filter); filter.Text(kind.ID) != "" && !query.Described {
		found, err = kind.Shown(ctx, region, cloud.Stub[T](region.Name, cloud.CanonicalID(filter.Text(kind.ID))))
		found = cloud.Where(found, match)
	} else {
		found, err = list(query, match)
	}
	if err == nil && blind != "" {
		traits := region.Session.Backend.Traits()
		err = cloud.Fail(cloud.Unsupported, traits.Name+" shows no tags here", "`%s` cannot be used. %s", blind, traits.Workaround).About(Name)
	}
	if err == nil && len(found) == 0 {
		err = region.Network().Serving(ctx)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b T) int {
		return cmp.Or(strings.Compare(a.Base().Name.Value, b.Base().Name.Value), strings.Compare(a.Key(), b.Key()))
	})
	return found, nil
}

// excludedBy asks the cloud for the criteria that an object cannot answer by itself.
func excludedBy[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *view.Region, filter field.Values) (func(T) bool, error) {
	var allowed [][]string
	for _, criterion := range k.Criteria {
		if want := filter[criterion.Name]; criterion.Find != nil && field.Has(want) {
			ids, err := criterion.Find(ctx, region, field.Text(criterion.Syntax).Decode(want))
			if err != nil {
				return nil, err
			}
			allowed = append(allowed, ids)
		}
	}
	return func(object T) bool {
		return slices.ContainsFunc(allowed, func(ids []string) bool { return !slices.Contains(ids, object.Base().ID) })
	}, nil
}

// hiddenFrom names a tag filter that cannot be decided, because the API shows no tags.
func hiddenFrom[T cloud.Object](k *kind.Kind[T], active []test[T], object T) string {
	for _, t := range active {
		if k.Has(kind.Tags) && strings.Contains(t.Name, kind.Tags) && !object.Base().Tags.Set {
			return t.Name
		}
	}
	return ""
}

func queryFor[T cloud.Object](k *kind.Kind[T], filter field.Values) cloud.Query {
	object := k.Fields.With(field.Filterable).Decode(filter)
	meta := object.Base()
	return cloud.Query{
		Name: meta.Name, Description: meta.Description, ProjectID: meta.ProjectID, Parent: object.Parent().ID, Tags: filter.Texts(kind.Tags),
		Described: meta.Description.Set || k.Label == kind.Described && filter.Text(Prefix)+filter.Text(Pattern) != "",
	}
}

// Own is All among the objects that the credentials' project owns.
func Own[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *view.Region, filter field.Values) ([]T, error) {
	project, err := region.Project(ctx)
	if err != nil {
		return nil, err
	}
	objects, err := All(ctx, k, region, filter)
	return cloud.Where(objects, func(object T) bool { return object.Base().ProjectID == project }), err
}
