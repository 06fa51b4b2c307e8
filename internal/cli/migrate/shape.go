package migrate

import (
	"maps"
	"slices"
)

// shape says where the peers' objects can be in an expression's value. It is nil if they are nowhere.
type shape struct {
	// resources are those of which the value itself can be an instance.
	resources []*resource
	// element is the shape of a list's or a map's elements.
	element *shape
	// members are those of an object that the configuration builds, whatever they hold.
	members map[string]*shape
}

func collectionOf(element *shape) *shape {
	if element == nil {
		return nil
	}
	return &shape{element: element}
}

// join is the shape of a value that can have any of the shapes.
func join(shapes ...*shape) *shape {
	shapes = slices.DeleteFunc(slices.Clone(shapes), func(s *shape) bool { return s == nil })
	if len(shapes) == 0 {
		return nil
	} else if shapes = slices.Compact(shapes); len(shapes) == 1 {
		return shapes[0]
	}
	joined, elements, members := &shape{members: map[string]*shape{}}, []*shape{}, map[string][]*shape{}
	for _, s := range shapes {
		for _, r := range s.resources {
			if !slices.Contains(joined.resources, r) {
				joined.resources = append(joined.resources, r)
			}
		}
		for name, member := range s.members {
			members[name] = append(members[name], member)
		}
		elements = append(elements, s.element)
	}
	for name, alternatives := range members {
		joined.members[name] = join(alternatives...)
	}
	joined.element = join(elements...)
	return joined
}

// member is the shape of an attribute or a key.
func (s *shape) member(name string) *shape {
	if s == nil {
		return nil
	}
	return join(s.members[name], s.element)
}

// anyElement is the shape of whatever an index or a loop can give.
func (s *shape) anyElement() *shape {
	if s == nil {
		return nil
	}
	elements := []*shape{s.element}
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		elements = append(elements, s.members[name])
	}
	return join(elements...)
}

// flattened is the shape of the innermost elements of nested lists.
func (s *shape) flattened() *shape {
	if s == nil || s.element == nil {
		return s
	}
	return join(&shape{resources: s.resources, members: s.members}, s.element.flattened())
}

// own are the resources of which the value itself can be an instance.
func (s *shape) own() []*resource {
	if s == nil {
		return nil
	}
	return s.resources
}

// all are the resources anywhere in the value.
func (s *shape) all() []*resource {
	if s == nil {
		return nil
	}
	return append(slices.Clone(s.resources), s.anyElement().all()...)
}
