package contract

import (
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// refuses checks the evidence that a create gives.
func refuses[T cloud.Object](t *testing.T, backend cloud.Backend, what string, spec T, want cloud.Class) {
	t.Helper()
	cloud.MetaOf(&spec).Region = GRA
	_, err := storeOf[T](t, backend).Create(t.Context(), spec)
	class(t, what, err, want)
}

func isInUse[T cloud.Object](t *testing.T, backend cloud.Backend, object T) {
	t.Helper()
	class(t, "deleting "+cloud.Label(object), storeOf[T](t, backend).Delete(t.Context(), object), cloud.InUse)
}

func TestAddressKinds(t *testing.T) {
	t.Parallel()
	backend := connect(t, Neutron(t))
	scope := lives(t, backend, cloud.AddressScope{Meta: named("s"), IPVersion: cloud.Some[int64](4)})
	pool := lives(t, backend, cloud.SubnetPool{
		Meta: named("p"), Prefixes: cloud.Some([]string{"10.8.0.0/24", "10.8.1.0/24"}), DefaultLength: cloud.Some[int64](26), AddressScopeID: cloud.Some(scope.ID),
	})
	Equal(t, "prefixes", pool.Prefixes.Value, []string{"10.8.0.0/23"})
	lives(t, backend, cloud.Subnet{NetworkID: lives(t, backend, cloud.Network{}).ID, SubnetPoolID: cloud.Some(pool.ID), IPVersion: cloud.Some[int64](4)})
	isInUse(t, backend, scope)
	isInUse(t, backend, pool)
	renames(t, backend, scope)
	renames(t, backend, pool)
	renames(t, backend, lives(t, backend, cloud.SubnetPool{Meta: named("unscoped"), Prefixes: cloud.Some([]string{"10.9.0.0/24"})}))

	group := lives(t, backend, cloud.AddressGroup{Meta: named("g"), Addresses: cloud.Some([]string{"192.0.2.7/24"})})
	Equal(t, "addresses", group.Addresses.Value, []string{"192.0.2.0/24"})
	renames(t, backend, group)
	share := lives(t, backend, cloud.RBACPolicy{ObjectType: "address_group", ObjectID: group.ID, TargetProject: cloud.Some("other"), Action: cloud.Some("access_as_shared")})
	refuses(t, backend, "the same share again", share, cloud.Exists)
	share.ObjectType = "subnetpool"
	refuses(t, backend, "a share of another type", share, cloud.Invalid)
}

func TestKindsOnPorts(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	backend, hand := connect(t, c), c.Hand(GRA)
	subnet := hand.Subnet("s", "10.0.0.0/24")
	parent, child := lives(t, backend, cloud.Port{NetworkID: subnet.Text("network_id")}), lives(t, backend, cloud.Port{NetworkID: subnet.Text("network_id")})
	trunk := lives(t, backend, cloud.Trunk{PortID: parent.ID, SubPorts: cloud.Some([]cloud.SubPort{{PortID: child.ID, SegmentationID: 10}})})
	refuses(t, backend, "a second trunk on a port", trunk, cloud.InUse)
	isInUse(t, backend, parent)
	isInUse(t, backend, child)
	renames(t, backend, trunk)

	ip := lives(t, backend, cloud.FloatingIP{ExternalNetworkID: hand.External()})
	forwarding := cloud.PortForwarding{
		Meta: cloud.Meta{Region: GRA}, FloatingIPID: ip.ID, Protocol: cloud.Some("tcp"), ExternalPort: cloud.Some[int64](2222), InternalPort: cloud.Some[int64](22),
		PortID: cloud.Some(parent.ID), Address: cloud.Some(parent.FixedIPs.Value[0].Address),
	}
	refuses(t, backend, "a forwarding before its interface", forwarding, cloud.NotReady)
	hand.Attach(hand.Create("routers", `"external_gateway_info": {"network_id": %q}`, hand.External()).ID(), subnet.ID())
	store := storeOf[cloud.PortForwarding](t, backend)
	created, err := store.Create(t.Context(), forwarding)
	Must(t, err)
	refuses(t, backend, "the same forwarding again", forwarding, cloud.Invalid)
	isInUse(t, backend, ip)
	Must(t, store.Delete(t.Context(), created))
	_, err = store.Get(t.Context(), created)
	class(t, "reading a deleted forwarding", err, cloud.Detached)
}

func TestKindsForAdmins(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	member, backend := connect(t, c), connect(t, c.Admin())
	refuses(t, member, "a member's policy", cloud.QoSPolicy{}, cloud.Denied)
	policy := lives(t, backend, cloud.QoSPolicy{Meta: named("q")})
	renames(t, backend, policy)
	rule := cloud.QoSRule{PolicyID: policy.ID}
	limit := lives(t, backend, cloud.BandwidthLimitRule{QoSRule: rule, MaxKbps: cloud.Some[int64](1000)})
	Equal(t, "direction", limit.Direction.Value, "egress")
	refuses(t, backend, "a second limit", limit, cloud.Exists)
	refuses(t, backend, "a minimum above the limit", cloud.MinimumBandwidthRule{QoSRule: rule, MinKbps: cloud.Some[int64](2000)}, cloud.Invalid)
	lives(t, backend, cloud.DSCPMarkingRule{QoSRule: rule, Mark: cloud.Some[int64](26)})
	network := lives(t, backend, cloud.Network{QoSPolicyID: cloud.Some(policy.ID)})
	isInUse(t, backend, policy)

	segment := lives(t, backend, cloud.Segment{NetworkID: network.ID, NetworkType: "vxlan"})
	segments, err := storeOf[cloud.Segment](t, backend).List(t.Context(), GRA, cloud.Query{Parent: network.ID})
	Must(t, err)
	Equal(t, "the segments that did not come with the network", cloud.Where(segments, func(s cloud.Segment) bool { return !s.Implicit }), []cloud.Segment{segment})
	_, err = storeOf[cloud.Segment](t, member).Get(t.Context(), segment)
	class(t, "a segment that policy hides", err, cloud.NoAnswer)
	renames(t, backend, segment)
}
