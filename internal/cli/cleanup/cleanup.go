// Package cleanup works out what deleting a deployment's marked objects takes, and what must be spared.
package cleanup

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
)

// Remark is an object with the reason why it is not deleted.
type Remark struct {
	Object cloud.Object
	Reason string
}

// Plan is for one region.
type Plan struct {
	// Delete has each object before those that it depends on.
	Delete []cloud.Object
	Spared []Remark
	// Blockers are not ours to delete, and are in the way.
	Blockers []Remark
}

var uuids = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// Mentioned has every UUID in the instances, whatever their provider: what a state builds on is spared
// along with what it manages.
func Mentioned(instances []workdir.Instance) map[string]string {
	mentioned := map[string]string{}
	for _, instance := range instances {
		for _, id := range uuids.FindAll(bytes.ToLower(instance.Attributes), -1) {
			mentioned[string(id)] = instance.Address()
		}
	}
	return mentioned
}

// Make plans the deletion of the snapshot's chosen objects.
func Make(s inventory.Snapshot, mentioned map[string]string) Plan {
	var plan Plan
	deleting := map[cloud.Ref]bool{}
	for _, object := range s.Chosen {
		if address := mentioned[object.Base().ID]; address != "" {
			plan.Spared = append(plan.Spared, Remark{object, "the state holds it, in " + address})
		} else {
			deleting[cloud.RefOf(object)] = true
		}
	}
	// Neutron would take a network's subnets along, marked or not.
	for _, object := range s.Visible {
		if network, ok := s.Find(object.Parent()); ok && object.Kind() == cloud.KindSubnet && !deleting[cloud.RefOf(object)] && deleting[object.Parent()] {
			delete(deleting, object.Parent())
			plan.Spared = append(plan.Spared, Remark{network, "it would take " + cloud.Label(object) + " along"})
		}
	}
	for _, object := range slices.Backward(s.Visible) {
		if deleting[cloud.RefOf(object)] || isAttachment(object, deleting) && s.Own(object) && mentioned[object.Base().ID] == "" {
			plan.Delete = append(plan.Delete, object)
		} else if target, blocked := blocks(s, object, deleting); blocked {
			plan.Blockers = append(plan.Blockers, Remark{object, "it uses " + cloud.Label(target)})
		}
	}
	return plan
}

// isAttachment is true for what cannot carry marks, and goes with something that is marked.
func isAttachment(object cloud.Object, deleting map[cloud.Ref]bool) bool {
	switch attachment := object.(type) {
	case cloud.Interface:
		return deleting[cloud.Ref{Kind: cloud.KindSubnet, ID: attachment.SubnetID}]
	case cloud.Route:
		return deleting[attachment.Parent()]
	}
	return false
}

// blocks finds what an object that stays keeps from being deleted, or would lose by it.
func blocks(s inventory.Snapshot, object cloud.Object, deleting map[cloud.Ref]bool) (cloud.Object, bool) {
	if port, isPort := object.(cloud.Port); isPort && strings.HasPrefix(port.DeviceOwner.Value, "network:") {
		return nil, false // DHCP's go by themselves, and a router's show as its interfaces
	}
	if kind := object.Kind(); kind == cloud.KindAssociation || deleting[object.Parent()] && (kind == cloud.KindRule || kind == cloud.KindShare) {
		return nil, false // these are part of their parent
	}
	for _, ref := range inventory.Links(object) {
		if deleting[ref] {
			return s.Find(ref)
		}
	}
	return nil, false
}
