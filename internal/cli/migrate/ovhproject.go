package migrate

import (
	"cmp"
	"slices"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
)

// ovhProject is the project that the OVH provider's resources name one by one, and Holdfast in its block.
// It is their expression where they agree on a variable or a constant of this module, and else the state's value.
// Resources of any other project stay.
func (mod *module) ovhProject() string {
	var written, stored []string
	for _, other := range mod.modules {
		for _, r := range cloud.Where(other.migrating(), func(r *resource) bool { return peer.Provider(r.peer.Name) == peer.OVH }) {
			for _, instance := range r.instances {
				if project := r.peer.Project(stateOf(instance)); project != "" {
					if stored = append(stored, hclgen.Quote(project)); hclgen.Quote(project) != stored[0] && !r.isRewritten() {
						r.stay(r.definition[0].DefRange(), "it is in another project than %s, and a provider block of Holdfast's has one", stored[0])
					}
				}
			}
			if !r.isRewritten() {
				written = append(written, r.writtenProject(mod))
			}
		}
	}
	if written = slices.Compact(written); len(written) == 1 && written[0] != "" {
		return written[0]
	}
	return cmp.Or(stored...)
}

// writtenProject is the resource's project as its block had it, if a provider block of that module can say the same.
func (r *resource) writtenProject(in *module) string {
	b := r.definition[0]
	attribute := b.Body.Attributes[r.peer.ProjectAttribute]
	if attribute == nil || keyOf(attribute.Expr) == "" && (r.module != in || nameUnder("var", attribute.Expr)+nameUnder("local", attribute.Expr) == "") {
		return ""
	}
	return string(attribute.Expr.Range().SliceBytes(b.file.Source))
}
