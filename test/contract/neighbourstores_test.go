package contract

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// listsAndGets checks that the project has exactly these objects, also if each page holds only one, and returns the first.
func listsAndGets[T cloud.Object](t *testing.T, c *Cloud, store cloud.Store[T], ids ...string) T {
	t.Helper()
	c.Add(faultproxy.Rule{Pattern: "limit=", Fault: faultproxy.Before(func(r *http.Request) {
		query := r.URL.Query()
		query.Set("limit", "1")
		r.URL.RawQuery = query.Encode()
	})})
	defer c.Heal()
	listed, err := store.List(t.Context(), GRA, cloud.Query{})
	Must(t, err)
	Equal(t, "listed", slices.Sorted(slices.Values(cloud.Each(listed, T.Key))), slices.Sorted(slices.Values(ids)))

	c.Add(faultproxy.Rule{Pattern: "marker=", Fault: faultproxy.Answer(http.StatusNotFound, "<h1>Not Found</h1>")})
	_, err = store.List(t.Context(), GRA, cloud.Query{})
	class(t, "a list that breaks off", err, cloud.NoAnswer)

	object, err := store.Get(t.Context(), cloud.Stub[T](GRA, ids[0]))
	Must(t, err)
	Equal(t, "read and listed", object, listed[slices.IndexFunc(listed, func(other T) bool { return other.Key() == ids[0] })])
	meta := object.Base()
	Equal(t, "region and project", []string{meta.Region, meta.ProjectID}, []string{GRA, c.ProjectID})
	Equal(t, "is recent", time.Since(meta.Created).Abs() < time.Hour, true)
	return object
}

func deletes[T cloud.Object](t *testing.T, store cloud.Store[T], id string) {
	t.Helper()
	object := cloud.Stub[T](GRA, id)
	err := store.Delete(t.Context(), object)
	Must(t, err)
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		if _, err = store.Get(t.Context(), object); err != nil {
			break
		}
	}
	class(t, "after the delete", err, cloud.NotFound)
	class(t, "a second delete", store.Delete(t.Context(), object), cloud.NotFound)
}

func TestServersAndLoadBalancersAreListedAndDeleted(t *testing.T) {
	t.Parallel()
	c := WithNeighbours(t)
	backend, hand, others := connect(t, c), c.Hand(GRA), c.Neighbours(GRA)
	servers, balancers := storeOf[cloud.Server](t, backend), storeOf[cloud.LoadBalancer](t, backend)
	subnet := hand.Subnet("site", "10.0.0.0/24")
	own := others.Server("own", `"uuid": %q`, subnet.Text("network_id")).ID()
	borrower := others.Server("borrower", `"port": %q`, hand.Create("ports", `"network_id": %q`, subnet.Text("network_id")).ID()).ID()
	front := others.LoadBalancer("front", subnet.ID()).ID()
	others.BalancerPart(front, "listeners", `"loadbalancer_id": %q, "protocol": "TCP", "protocol_port": 80`, front)
	owners := func() map[string]string {
		found := map[string]string{}
		for _, port := range hand.Own("ports") {
			found[port.Text("device_id")] = port.Text("device_owner")
		}
		return found
	}
	Equal(t, "devices", owners(), map[string]string{own: "compute:nova", borrower: "compute:nova", "lb-" + front: "Octavia"})

	server := listsAndGets(t, c, servers, own, borrower)
	Equal(t, "server", []string{server.Name.Value, server.Status}, []string{"own", "ACTIVE"})
	balancer := listsAndGets(t, c, balancers, front)
	vip := hand.Get("ports/" + balancer.PortID)
	Equal(t, "load balancer", []string{balancer.Name.Value, balancer.Status, balancer.Address, balancer.SubnetID, balancer.NetworkID},
		[]string{"front", "ACTIVE", vip.Text("fixed_ips.0.ip_address"), subnet.ID(), vip.Text("network_id")})
	_, err := servers.Create(t.Context(), server)
	class(t, "a create", err, cloud.Unsupported)

	others.Do(fakecloud.Nova, http.MethodPost, "servers/"+own+"/action", `{"lock": null}`)
	Equal(t, "locked", listsAndGets(t, c, servers, own, borrower).Locked, true)
	class(t, "deleting a locked server", servers.Delete(t.Context(), server), cloud.Invalid)
	others.Do(fakecloud.Nova, http.MethodPost, "servers/"+own+"/action", `{"unlock": null}`)

	deletes(t, servers, own)
	deletes(t, servers, borrower)
	deletes(t, balancers, front)
	Equal(t, "devices afterwards", owners(), map[string]string{"": ""})
}

func TestVolumesAreListedMarkedAndDeleted(t *testing.T) {
	t.Parallel()
	c := Fake(t, fakecloud.Options{Regions: []string{GRA}})
	backend, others := connect(t, c), c.Neighbours(GRA)
	servers, volumes := storeOf[cloud.Server](t, backend), storeOf[cloud.Volume](t, backend)
	server := others.Server("db", `"uuid": %q`, c.Hand(GRA).Subnet("site", "10.0.0.0/24").Text("network_id")).ID()
	data, root := others.Volume("data"), others.Volume("root")
	others.AttachVolume(server, data, false)
	others.AttachVolume(server, root, true)
	Equal(t, "the server's volumes", listsAndGets(t, c, servers, server).Volumes, []cloud.AttachedVolume{{ID: data}, {ID: root, DeletedWithServer: true}})
	volume := listsAndGets(t, c, volumes, data, root)
	Equal(t, "the volume's servers", volume.ServerIDs, []string{server})
	class(t, "deleting an attached volume", volumes.Delete(t.Context(), volume), cloud.InUse)

	for _, key := range []string{"first", "second"} {
		_, err := volumes.Update(t.Context(), volume, cloud.Volume{Metadata: map[string]string{key: "yes"}})
		Must(t, err)
	}
	deletes(t, servers, server)
	volume = listsAndGets(t, c, volumes, data)
	Equal(t, "metadata", volume.Metadata, map[string]string{"first": "yes", "second": "yes"})
	deletes(t, volumes, data)

	c.Unlist(GRA, fakecloud.Cinder)
	_, err := storeOf[cloud.Volume](t, connect(t, c)).List(t.Context(), GRA, cloud.Query{})
	Equal(t, "a cloud without Cinder is told from an outage", cloud.HasReason(err, cloud.ReasonNotInCatalog), true)
}
