// Package importid parses every import ID that Holdfast accepts, and prints the canonical one.
package importid

import (
	"errors"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// ID is an import ID: [project/][REGION/]path.
type ID struct {
	Project string
	Region  string
	// Path names the object. What it may hold depends on the kind: see [ID.Match].
	Path string
}

// Parse splits off the project and the region.
func Parse(text string) (ID, error) {
	id := ID{Path: strings.TrimSpace(text)}
	if first, rest, ok := strings.Cut(id.Path, "/"); ok && cloud.IsProjectID(first) {
		id.Project, id.Path = cloud.CanonicalID(first), strings.TrimSpace(rest)
	}
	// The OpenStack provider writes a route as ROUTER-route-DESTINATION-HOP.
	if router, route, ok := strings.Cut(id.Path, "-route-"); ok && cloud.IsUUID(router) {
		id.Path = router + "/" + strings.Replace(route, "-", "/", 1)
	}
	if first, rest, ok := strings.Cut(id.Path, "/"); ok && !isUnique(first) {
		id.Region, id.Path = strings.TrimSpace(first), strings.TrimSpace(rest)
		if id.Region == "" {
			return ID{}, errors.New("the region before the slash is empty")
		}
	}
	if id.Path == "" {
		return ID{}, errors.New("it names no object")
	}
	return id, nil
}

// IsBareName reports whether it is a name without a region, which means the default one.
func (id ID) IsBareName() bool {
	first, _, _ := strings.Cut(id.Path, "/")
	return id.Region == "" && !isUnique(first)
}

// isUnique reports whether a segment can stand without a region.
func isUnique(segment string) bool {
	return UUID.accepts(segment) || VRack.accepts(segment) || Address.accepts(segment)
}

// Format is the canonical import ID of an object.
func Format(object cloud.Object) string { return object.Base().Region + "/" + object.Key() }

// Part is what one place in a path may hold.
type Part int

const (
	// UUID is a Neutron UUID.
	UUID Part = iota
	// VRack is an OVHcloud network ID such as pn-48275_12.
	VRack
	// Address is an IP address.
	Address
	// CIDR is a network in CIDR notation. It spans two segments.
	CIDR
	// Text is any text, such as a name. As the first part it may hold slashes.
	Text
)

func (p Part) accepts(text string) bool {
	switch p {
	case UUID:
		return cloud.IsUUID(text)
	case VRack:
		_, ok := cloud.VRackVLAN(text)
		return ok
	case Address:
		return cloud.Address(text).IsValid()
	case CIDR:
		return cloud.Prefix(text).IsValid()
	default:
		return strings.TrimSpace(text) != ""
	}
}

func (p Part) canonical(text string) string {
	switch {
	case p == Address:
		return cloud.CanonicalAddress(text)
	case p == CIDR:
		return cloud.CanonicalCIDR(text)
	case UUID.accepts(text) || VRack.accepts(text):
		return cloud.CanonicalID(text)
	default:
		return strings.TrimSpace(text)
	}
}

// Match splits the path into the parts, each in its canonical spelling, if it has that shape.
func (id ID) Match(parts ...Part) ([]string, bool) {
	segments := strings.Split(id.Path, "/")
	values := make([]string, len(parts))
	for i := len(parts) - 1; i >= 0; i-- {
		width := 1
		if i == 0 {
			width = len(segments)
		} else if parts[i] == CIDR {
			width = 2
		}
		if width == 0 || width > len(segments) {
			return nil, false
		}
		text := strings.Join(segments[len(segments)-width:], "/")
		if !parts[i].accepts(text) {
			return nil, false
		}
		values[i], segments = parts[i].canonical(text), segments[:len(segments)-width]
	}
	return values, true
}
