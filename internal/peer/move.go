package peer

import (
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// Sources are the resource types that a moved block can turn into the kind.
func Sources(of cloud.Kind) []Type {
	var sources []Type
	for _, t := range types {
		for variant := &t; variant != nil; variant = variant.Otherwise {
			if variant.Kind == of && t.Migrates() && !t.Data && !t.Part {
				sources = append(sources, *variant)
			}
		}
	}
	return sources
}

// Mover takes the peers' states to one kind.
func Mover(to cloud.Kind) kind.Mover {
	return func(from string, attributes []byte) (kind.Moved, error) {
		state, err := ParseState(attributes)
		if err != nil {
			return kind.Moved{}, err
		}
		sources := Sources(to)
		i := slices.IndexFunc(sources, func(t Type) bool { return t.Name == from })
		if i < 0 {
			names := strings.Join(cloud.Each(sources, func(t Type) string { return t.Name }), ", ")
			return kind.Moved{}, unmovable("it moves only from "+names, strings.TrimPrefix(state.Text(kind.Region)+"/"+state.Text(kind.ID), "/"))
		}
		if sources[i].Variant(state).Kind != to {
			return kind.Moved{}, cloud.Fail(cloud.Unsupported, "it is no "+to.Noun(), "Run `holdfast migrate`, which chooses the type that fits.")
		}
		object, err := sources[i].Move(state)
		return kind.Moved{Object: object, Tags: state.Texts(kind.Tags), Timeouts: state["timeouts"]}, err
	}
}

// Move is the one object that a moved block makes of an instance, or the reason why there is none.
func (t Type) Move(state State) (cloud.Object, error) {
	objects, err := t.Objects(state)
	if err != nil {
		return nil, err
	}
	objects = cloud.Where(objects, func(o Object) bool { return !o.Companion })
	switch {
	case len(objects) != 1:
		return nil, unmovable("each "+t.Kind.Noun()+" in it is a resource of its own in Holdfast", cloud.Each(objects, Object.ImportID)...)
	case objects[0].Region == "" || objects[0].Known.Base().ID == "":
		return nil, unmovable("its state lacks the ID or the region", state.Text(kind.ID))
	case objects[0].Ref.ID == "":
		return nil, unmovable("its port has several subnets, and Holdfast has an interface for each", objects[0].ImportID()+"<subnet>")
	}
	return objects[0].Known, nil
}

// unmovable refuses a move, and gives the blocks that do the job instead.
func unmovable(reason string, importIDs ...string) error {
	refusal := cloud.Fail(cloud.Unsupported, reason,
		"Run `holdfast migrate`, or replace the moved block with these. Nothing in the cloud changes.\n\n"+
			"  removed {\n    from = <the old address>\n    lifecycle {\n      destroy = false\n    }\n  }")
	for _, id := range importIDs {
		refusal = refusal.Adding("  import {\n    to = <a new address>\n    id = %q\n  }", id)
	}
	return refusal
}
