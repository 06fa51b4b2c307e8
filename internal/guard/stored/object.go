package stored

import (
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
)

// Holdfast is our own provider's type, beside [peer.OpenStack] and [peer.OVH].
const Holdfast = "holdfast"

// Object is one thing in one service that a resource or a data source stands for. Without an ID in its
// Ref, only its place is known. An empty region is the provider's default.
type Object struct {
	peer.Object
	Service cloud.Service
	Project string
	// Instance is the `id` attribute.
	Instance string
}

// Same reports whether two readings of one resource are about the same object.
func (o Object) Same(other Object) bool {
	return o.Instance == other.Instance && o.Ref == other.Ref && cloud.SameRegion(o.Region, other.Region)
}

// TypeOf describes any type of the guarded providers. That of another provider has no service.
func TypeOf(typeName string, data bool) peer.Type {
	switch {
	case typeName == "holdfast_regions": // which exists to report outages
		return peer.Type{}
	case strings.HasPrefix(typeName, Holdfast+"_"):
		return peer.Type{Name: typeName, Data: data, Service: cloud.ServiceNetwork, RegionAttribute: "region"}
	case data:
		return peer.DataSource(typeName)
	}
	return peer.Resource(typeName)
}

// Locate lists the objects that a state or a configuration names. There are none for a type with no region.
func Locate(typeName string, data bool, attributes []byte) (objects []Object) {
	described := TypeOf(typeName, data)
	if described.Service == "" {
		return nil
	}
	state, _ := peer.ParseState(attributes) // what cannot be read names no object
	named, _ := described.Objects(state)    // and then its place must do
	named = cloud.Where(named, func(object peer.Object) bool { return !object.Companion })
	if len(named) == 0 {
		named = places(described, state)
	}
	for _, object := range named {
		// Only the OVH provider has no default region.
		if object.Region != "" || peer.Provider(typeName) != peer.OVH {
			objects = append(objects, Object{object, described.Service, described.Project(state), state.Text("id")})
		}
	}
	return objects
}

// places is for what no descriptor names. A lookup's result and a resource of Holdfast's can serve as landmarks.
func places(described peer.Type, state peer.State) []peer.Object {
	ref := cloud.Ref{Kind: described.Kind, ID: state.Text("id")}
	if entry, ours := resources.ForType(described.Name); ours && peer.Provider(described.Name) == "" {
		ref.Kind = entry.Kind()
	}
	if ref.Kind == "" || !cloud.IsUUID(ref.ID) {
		ref = cloud.Ref{}
	}
	regions := described.Regions(state)
	if described.Name == "holdfast_inventory" { // which by default asks them all, and then has no one place
		regions = state.Texts("regions")
	} else if len(regions) == 0 {
		regions = []string{""}
	}
	return cloud.Each(regions, func(region string) peer.Object { return peer.Object{Region: region, Ref: ref} })
}
