//go:build peers

package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-holdfast/internal/peer"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// The descriptors name all that the real providers' types have, and nothing that they lack.
func TestPeerSchemasAgreeWithTheDescriptors(t *testing.T) {
	w := peerWorkspace(t, newCloud(t)).Configure(strings.Replace(requireOpenStack, "    openstack", `    ovh = { source = "ovh/ovh" }`+"\n    openstack", 1))
	var schemas tfjson.ProviderSchemas
	Must(t, json.Unmarshal([]byte(w.Run("providers", "schema", "-json").OK().Stdout), &schemas))
	unseen := peer.Types()
	check := func(descriptor peer.Type, schema *tfjson.Schema) {
		unseen = slices.DeleteFunc(slices.Clone(unseen), func(other peer.Type) bool { return other.Name == descriptor.Name && other.Data == descriptor.Data })
		names := slices.Concat(slices.Collect(maps.Keys(schema.Block.Attributes)), slices.Collect(maps.Keys(schema.Block.NestedBlocks)))
		described := []string{"timeouts"}
		for _, part := range append([]peer.Type{descriptor}, descriptor.Companions...) {
			for _, row := range part.Attributes {
				described = append(described, strings.Split(row.Name, ".")[0])
			}
		}
		for _, name := range append(described[1:], strings.Split(descriptor.RegionAttribute, ".")[0], descriptor.ProjectAttribute) {
			// A router's flavor came after the version that is tested.
			if name != "" && !slices.Contains(names, name) && name != "flavor_id" {
				t.Errorf("%s (data: %t) has no %s", descriptor.Name, descriptor.Data, name)
			}
		}
		for _, name := range names {
			if descriptor.Migrates() && !slices.Contains(described, name) {
				t.Errorf("the descriptor of %s (data: %t) lacks %s", descriptor.Name, descriptor.Data, name)
			}
		}
		if strings.HasPrefix(descriptor.Name, "openstack_networking_") && !descriptor.Migrates() && !strings.Contains(descriptor.Name, "_bgp_") && !strings.Contains(descriptor.Name, "_quota_") {
			t.Errorf("%s (data: %t) has no counterpart", descriptor.Name, descriptor.Data)
		}
	}
	for _, provider := range schemas.Schemas {
		for name, schema := range provider.ResourceSchemas {
			check(peer.Resource(name), schema)
		}
		for name, schema := range provider.DataSourceSchemas {
			check(peer.DataSource(name), schema)
		}
	}
	for _, descriptor := range unseen {
		t.Errorf("no provider has %s", descriptor.Name)
	}
}
