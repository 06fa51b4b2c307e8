package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/peer"
)

// split repeats the resource for each element of one argument.
func (t *translation) split() {
	split, at := t.target.Split, t.block.DefRange()
	var members []peer.Attribute
	for _, row := range t.target.Attributes {
		if member, ok := strings.CutPrefix(row.Name, split.Argument+"."); ok {
			members = append(members, peer.Attribute{Name: member, Ours: row.Target()})
		}
	}
	list, _, given := t.read(peer.Attribute{Name: split.Argument, Members: members}, field.Type{})
	if repeats(t.resource.definition) && (given || t.self == "") {
		t.resource.stay(at, "each element of `%s` is a resource in Holdfast, which cannot have count or for_each besides", split.Argument)
	}
	if slices.ContainsFunc(t.variablesOf(split.Argument), isManaged) {
		t.resource.note("%s%s has an instance for each element of `%s`, so a new element must be known at plan time. Create what it refers to first.",
			t.resource.addresses[0], t.resource.addressAs(t.target.Target()), split.Argument)
	}
	if members == nil {
		if !given {
			list.text = hclgen.List(t.storedKeys())
		}
		row, _ := peer.Find(t.target.Attributes, split.Argument)
		t.set("for_each", "toset("+list.text+")", split.Argument)
		t.set(row.Target(), "each.key", split.Argument)
		return
	}
	key := peer.Expand(split.Key, func(name string) string { return "${element." + name + "}" })
	t.set("for_each", "{ for element in "+cmp.Or(list.text, "[]")+` : "`+key+`" => element }`, split.Argument)
	for _, member := range members {
		t.set(member.Ours, "each.value."+member.Ours, split.Argument)
	}
}

// storedKeys are those of the state's objects, for an argument that was left to the cloud.
func (t *translation) storedKeys() (keys []string) {
	for _, instance := range t.resource.instances {
		objects, _ := t.target.Objects(stateOf(instance)) // without them the plan shows creates, and is refused
		for _, object := range objects {
			if key := hclgen.Quote(object.Key); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// isManaged reports whether a reference is to a resource, whose attributes may be unknown until it is created.
func isManaged(steps hcl.Traversal) bool {
	return peer.Provider(steps.RootName()) != "" || strings.HasPrefix(steps.RootName(), "holdfast_")
}
