package inprocess

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// split cuts a reference into the address of a block or an instance, and the attributes that follow.
func split(reference hcl.Traversal) (address string, rest hcl.Traversal) {
	address, names := reference.RootName(), 1
	if address == "data" {
		names++
	}
	for rest = reference[1:]; len(rest) > 0; rest, names = rest[1:], names-1 {
		if attribute, ok := rest[0].(hcl.TraverseAttr); ok && names > 0 {
			address += "." + attribute.Name
		} else if index, ok := rest[0].(hcl.TraverseIndex); ok && names == 0 {
			address += "[" + string(toJSON(index.Key)) + "]"
		} else {
			break
		}
	}
	return address, rest
}

// addressIn is the address that an expression such as an import block's `to` spells, or empty.
func addressIn(expression hcl.Expression) string {
	reference, diagnostics := hcl.AbsTraversalForExpr(expression)
	if diagnostics.HasErrors() {
		return ""
	}
	address, _ := split(reference)
	return address
}

// link finds what each block depends on.
func (c *config) link() error {
	for _, b := range c.blocks {
		for _, reference := range c.references(b) {
			address, _ := split(reference)
			if strings.HasPrefix(address, "each.") || address == "count.index" {
				continue
			}
			if c.blocks[blockOf(address)] == nil {
				return problem(b.address, "Reference to something undeclared", "There is no %s.", address)
			}
			b.refers = append(b.refers, blockOf(address))
		}
		slices.Sort(b.refers)
		b.refers = slices.Compact(b.refers)
	}
	for _, b := range c.blocks {
		for _, other := range c.behind(b.refers) {
			if other.hasInstances() {
				b.dependencies = append(b.dependencies, other.address)
				// The CLIs pass create_before_destroy on to all that a resource depends on.
				other.CreateFirst = other.CreateFirst || b.CreateFirst
			}
		}
	}
	for address := range c.imports {
		if c.blocks[blockOf(address)] == nil {
			return problem(address, "Configuration for import target does not exist", "")
		}
	}
	return nil
}

func (c *config) references(b *block) (references []hcl.Traversal) {
	for _, argument := range b.arguments {
		references = append(references, argument.Expr.Variables()...)
	}
	for address, id := range c.imports {
		if blockOf(address) == b.address {
			references = append(references, id.Variables()...)
		}
	}
	return append(references, referencesIn(b.Triggers)...)
}

func referencesIn(list *hcl.Attribute) []hcl.Traversal {
	if list == nil {
		return nil
	}
	return list.Expr.Variables()
}

// behind are the named blocks, and all that those refer to.
func (c *config) behind(addresses []string) (found []*block) {
	for queue := slices.Clone(addresses); len(queue) > 0; queue = queue[1:] {
		if b := c.blocks[queue[0]]; b != nil && !slices.Contains(found, b) {
			found, queue = append(found, b), append(queue, b.refers...)
		}
	}
	return found
}
