// Package adopt writes configuration and import blocks for a project's live network.
package adopt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

// Adopted is one import.
type Adopted struct {
	Address string `json:"address"`
	ID      string `json:"id"`
}

// Adoption is the two files in the making.
type Adoption struct {
	Config, Imports hclgen.File
	Adopted         []Adopted

	defaults  kind.Defaults
	names     names
	inState   map[cloud.Ref]workdir.Instance
	addresses map[cloud.Ref]string
}

// New leaves out what the state holds, and takes no name that the module has.
func New(module workdir.Module, state []workdir.Instance, defaults kind.Defaults) *Adoption {
	a := &Adoption{
		Config:   hclgen.NewFile("Written by `holdfast adopt`, and yours to edit."),
		Imports:  hclgen.NewFile("Written by `holdfast adopt`. Delete this file once it is applied."),
		defaults: defaults, names: names{}, inState: inventory.InState(state), addresses: map[cloud.Ref]string{},
	}
	for _, block := range module.Blocks("resource") {
		a.names[block.Labels[0]+"."+block.Labels[1]] = true
	}
	for ref, instance := range a.inState {
		if instance.Module == "" && strings.HasPrefix(instance.Type, kind.TypeName("")) {
			a.addresses[ref] = instance.Address()
		}
	}
	if module.Requirements() == nil {
		a.Config.Require()
	}
	return a
}

// Add adopts one region. suffix keeps its names apart from other regions'.
func (a *Adoption) Add(s inventory.Snapshot, suffix string) {
	chosen := a.choose(s)
	for _, object := range a.pins(s, chosen) {
		body := a.declare(s, object, kind.PinName(object.Kind()), suffix)
		hclgen.Set(body, "filter", hclgen.Object([]hclgen.Member{{Name: kind.ID, Expression: hclgen.Quote(object.Key())}}))
	}
	for _, object := range chosen {
		entry := resources.Of(object.Kind())
		body := a.declare(s, object, entry.TypeName(), suffix)
		for _, member := range a.members(entry.Attributes(), a.arguments(entry, object)) {
			hclgen.Set(body, member.Name, member.Expression)
		}
	}
}

func refsOf(objects []cloud.Object) map[cloud.Ref]bool {
	refs := map[cloud.Ref]bool{}
	for _, object := range objects {
		refs[cloud.RefOf(object)] = true
	}
	return refs
}

// choose includes what cannot carry marks, such as a rule, if its parent is chosen.
func (a *Adoption) choose(s inventory.Snapshot) []cloud.Object {
	marked := refsOf(s.Chosen)
	return cloud.Where(s.Visible, func(object cloud.Object) bool {
		if _, inState := a.inState[cloud.RefOf(object)]; inState || object.Kind() == cloud.KindAssociation { // a floating IP's port_id says the same
			return false
		}
		return marked[cloud.RefOf(object)] || marked[object.Parent()] && resources.Of(object.Kind()).Label() == "" && s.Own(object)
	})
}

// pins are other projects' networks, and anything else that is built on but not adopted.
func (a *Adoption) pins(s inventory.Snapshot, chosen []cloud.Object) []cloud.Object {
	adopted, builtOn := refsOf(chosen), map[cloud.Ref]bool{}
	for _, ref := range slices.Concat(cloud.Each(chosen, inventory.Links)...) {
		builtOn[ref] = true
	}
	return cloud.Where(s.Visible, func(object cloud.Object) bool {
		ref := cloud.RefOf(object)
		foreign := ref.Kind == cloud.KindNetwork && object.Base().ProjectID != s.Project
		return a.addresses[ref] == "" && !adopted[ref] && ref.Kind != cloud.KindPort && (builtOn[ref] || foreign && len(chosen) > 0)
	})
}

func (a *Adoption) declare(s inventory.Snapshot, object cloud.Object, typeName, suffix string) *hclwrite.Body {
	name := a.names.claim(typeName, a.title(s, object)+" "+suffix)
	adopted := Adopted{typeName + "." + name, importid.Format(object)}
	a.addresses[cloud.RefOf(object)], a.Adopted = adopted.Address, append(a.Adopted, adopted)
	a.Imports.Import(adopted.Address, adopted.ID)
	body := a.Config.Block("resource", typeName, name)
	hclgen.Set(body, kind.Region, hclgen.Quote(object.Base().Region))
	return body
}
