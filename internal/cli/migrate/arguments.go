package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/peer"
)

// assignment is one argument in Holdfast's terms.
type assignment struct {
	hclgen.Member
	// from is the peer's argument or block that it takes the place of, or "" if the peer left it out.
	from string
}

// translation turns one block's arguments into those of one resource of Holdfast's.
type translation struct {
	*reader
	target      peer.Type
	assignments []assignment
	// self is the main resource's instance, if the target is its companion.
	self string
}

func (r *reader) translate(target peer.Type, self string) []assignment {
	t := &translation{reader: r, target: target, self: self}
	if target.Split != nil {
		t.split()
	}
	// A map's own row comes last, and takes what the rows of its members have left.
	hasMembers := func(row peer.Attribute) bool {
		return slices.ContainsFunc(target.Attributes, func(other peer.Attribute) bool { return strings.HasPrefix(other.Name, row.Name+".") })
	}
	seen := map[string]bool{}
	for _, last := range []bool{false, true} {
		for _, row := range target.Attributes {
			if hasMembers(row) == last && !seen[row.Name] {
				seen[row.Name] = true
				t.translateRow(row)
			}
		}
	}
	if !r.block.file.isOverride() {
		t.writeDefaults()
	}
	return t.assignments
}

func (t *translation) translateRow(row peer.Attribute) {
	from, _, _ := strings.Cut(row.Name, ".")
	ours, exists := t.target.Argument(row)
	if split := t.target.Split; split != nil && from == split.Argument {
		return
	} else if row.Name == "id" && t.self != "" {
		t.set(row.Target(), t.self+".id", "")
		return
	}
	value, at, given := t.read(row, ours.Type)
	switch {
	case !given:
	case row.Name == t.target.ProjectAttribute && peer.Provider(t.resource.peer.Name) == peer.OVH: // it goes into the provider block
	case row.Needless != "" && (row.Implied == nil || value.isOneOf(row.Implied)):
	case row.Needless != "":
		t.resource.stay(at, "Holdfast has no counterpart of `%s`, unless it is %s", row.Name, strings.Join(row.Implied, " or "))
	case !exists && (value.always(cty.Value.IsNull) || row.ZeroIsUnset && value.alwaysZero(field.StringShape)):
	case !exists:
		t.resource.stay(at, "Holdfast has no counterpart of `%s`", row.Name)
	case row.WhenTrue != "":
		t.set(row.Target(), value.choose(row.WhenTrue, cmp.Or(t.get(row.Target()), row.Default)), from)
	default:
		t.set(row.Target(), t.keepMeaning(row, ours, value), from)
	}
}

// keepMeaning writes out what the peer made of a zero or a null.
func (t *translation) keepMeaning(row peer.Attribute, ours field.Attribute, value expression) string {
	if row.ZeroIsUnset && row.Members == nil {
		value = value.unlessZero(ours.Type.Shape)
	}
	if row.Default != "" && ours.Type.Shape != field.StringShape && row.Members == nil {
		value = value.or(row.Default)
	}
	if row.OnlyIf != "" {
		flag, _, _ := t.read(peer.Attribute{Name: row.OnlyIf}, field.Type{})
		return flag.choose(value.operand(), "")
	}
	if region := t.get("region"); ours.Target != "" && region != "" {
		if network := t.splitInRegion(value, region); network != "" {
			return network
		}
	}
	return value.text
}

// splitInRegion is the ID of one region's part, if the value is the ID of a resource that is split by region.
func (t *translation) splitInRegion(value expression, region string) string {
	if plain, ok := value.node.(*hclsyntax.ScopeTraversalExpr); ok && len(plain.Traversal) == 3 && stepName(plain.Traversal[2]) == "id" {
		if r, _ := t.resource.resourceAt(plain.Traversal); r != nil && !r.stays && r.peer.Split != nil && r.peer.Split.Argument == r.peer.RegionAttribute {
			return r.address() + "[" + region + "].id"
		}
	}
	return ""
}

// writeDefaults keeps drift visible: Holdfast leaves to the cloud what a configuration does not mention.
func (t *translation) writeDefaults() {
	for _, row := range t.target.Attributes {
		if _, exists := t.target.Argument(row); exists && row.Default != "" && t.get(row.Target()) == "" {
			t.set(row.Target(), row.Default, "")
		}
	}
}

func (t *translation) index(name string) int {
	return slices.IndexFunc(t.assignments, func(a assignment) bool { return a.Name == name })
}

func (t *translation) get(name string) string {
	if i := t.index(name); i >= 0 {
		return t.assignments[i].Expression
	}
	return ""
}

// set gives an argument its value, in the place where it got its first.
func (t *translation) set(name, value, from string) {
	if i := t.index(name); i >= 0 && value != "" {
		t.assignments[i].Expression = value
	} else if value != "" {
		t.assignments = append(t.assignments, assignment{hclgen.Member{Name: name, Expression: value}, from})
	}
}

// gather joins the assignments to the members of a list's only element, such as "allocation_pools.start".
func gather(assignments []assignment) (gathered []assignment) {
	members := map[string][]hclgen.Member{}
	for _, a := range assignments {
		list, member, nested := strings.Cut(a.Name, ".")
		if nested {
			members[list] = append(members[list], hclgen.Member{Name: member, Expression: a.Expression})
		}
		if a.Name = list; len(members[list]) <= 1 {
			gathered = append(gathered, a)
		}
	}
	for i, a := range gathered {
		if members[a.Name] != nil {
			gathered[i].Expression = "[" + hclgen.Object(members[a.Name]) + "]"
		}
	}
	return gathered
}
