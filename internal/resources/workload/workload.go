// Package workload declares how servers, load balancers and volumes stand to a network. Holdfast has no
// resources for them. Their ports name them: see the port's HeldBy.
package workload

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// Server is Nova's.
var Server = kind.Define(kind.Kind[cloud.Server]{
	Label: kind.Named,
	Relations: kind.Relations[cloud.Server]{
		Nature: kind.Nature{Shape: [2]string{"[/", `\]`}},
		Needs:  func(s cloud.Server, _ kind.Surroundings) []cloud.Ref { return cloud.Each(s.Volumes, volumeRef) },
		Children: func(s cloud.Server) []cloud.Ref {
			return cloud.Each(cloud.Where(s.Volumes, func(v cloud.AttachedVolume) bool { return v.DeletedWithServer }), volumeRef)
		},
	},
})

func volumeRef(v cloud.AttachedVolume) cloud.Ref { return cloud.Ref{Kind: cloud.KindVolume, ID: v.ID} }

// LoadBalancer is Octavia's.
var LoadBalancer = kind.Define(kind.Kind[cloud.LoadBalancer]{
	Label: kind.Named,
	Relations: kind.Relations[cloud.LoadBalancer]{
		Nature: kind.Nature{Shape: [2]string{"{", "}"}},
		Needs: func(l cloud.LoadBalancer, _ kind.Surroundings) []cloud.Ref {
			return []cloud.Ref{{Kind: cloud.KindSubnet, ID: l.SubnetID}, {Kind: cloud.KindPort, ID: l.PortID}}
		},
	},
})

// Volume is Cinder's.
var Volume = kind.Define(kind.Kind[cloud.Volume]{
	Label: kind.Named,
	Relations: kind.Relations[cloud.Volume]{
		Nature: kind.Nature{Accessory: true, Shape: [2]string{"[(", ")]"}},
		// A server that does not name it, such as one that the project cannot see, holds it all the same.
		HeldBy: func(v cloud.Volume, around kind.Surroundings) cloud.Ref {
			for _, id := range v.ServerIDs {
				if ref := (cloud.Ref{Kind: cloud.KindServer, ID: id}); !visible(around, ref) {
					return ref
				}
			}
			return cloud.Ref{}
		},
		Metadata: func(v *cloud.Volume) *map[string]string { return &v.Metadata },
	},
})

func visible(around kind.Surroundings, ref cloud.Ref) bool {
	_, found := around.Find(ref)
	return found
}
