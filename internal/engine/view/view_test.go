package view_test

import (
	"net/http"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

var twoRegions = fakecloud.Options{Regions: []string{GRA, SBG}}

func get(t *testing.T, session *view.Session, region, id string) (cloud.Network, error) {
	return view.Of[cloud.Network](session.Region(region)).Get(t.Context(), cloud.Stub[cloud.Network](region, id))
}

func TestADeadServiceCostsOneWaitAndIsProbedAgain(t *testing.T) {
	inprocess.Fake(t, twoRegions, func(t *testing.T, c *inprocess.Cloud) {
		session, started := c.Connect().Session, time.Now()
		ours, elsewhere := c.Hand(GRA).Create("networks", "").ID(), c.Hand(SBG).Create("networks", "").ID()
		c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Hang})
		for range 20 {
			_, err := get(t, session, GRA, ours)
			Equal(t, "whether it got no answer", cloud.Is(err, cloud.NoAnswer), true)
		}
		_, err := get(t, session, SBG, elsewhere)
		Must(t, err)
		Equal(t, "waits", int(time.Since(started)/session.Timeouts.Read()), 1)

		c.Heal()
		c.Drain()
		err = view.Of[cloud.Network](session.Region(GRA)).Delete(t.Context(), cloud.Stub[cloud.Network](GRA, ours))
		Equal(t, "the outcome of a write", cloud.Evidence(err).Outcome, cloud.NotSent)
		Equal(t, "requests", c.Drain(), nil)
		time.Sleep(session.Timeouts.Reprobe())
		_, err = get(t, session, GRA, ours)
		Must(t, err)
		Must(t, session.Region("gra11").Network().KnownFault())
	})
}

func TestAnOptionalReadDoesNotCountAgainstAService(t *testing.T) {
	inprocess.Fake(t, twoRegions, func(t *testing.T, c *inprocess.Cloud) {
		region := c.Connect().Session.Region(GRA)
		c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Answer(http.StatusServiceUnavailable, "{}")})
		_, _ = view.Of[cloud.Subnet](region).List(cloud.Optional(t.Context()), cloud.Query{})
		Must(t, region.Network().KnownFault())
		_, _ = view.Of[cloud.Subnet](region).List(t.Context(), cloud.Query{})
		Equal(t, "whether a needed one does", region.Network().KnownFault() != nil, true)
	})
}

func TestReadersShareAListUntilAWrite(t *testing.T) {
	inprocess.Fake(t, twoRegions, func(t *testing.T, c *inprocess.Cloud) {
		session, hand := c.Connect().Session, c.Hand(GRA)
		ids := make([]string, 30)
		for i := range ids {
			ids[i] = hand.Create("networks", "").ID()
		}
		var last cloud.Network
		var err error
		for _, id := range ids {
			last, err = get(t, session, GRA, id)
			Must(t, err)
		}
		requests := c.Drain()
		Equal(t, "single reads and lists", []int{len(Sent(requests, http.MethodGet, "/networks/")), len(Sent(requests, http.MethodGet, "/networks?"))}, []int{6, 1})

		hand.Update("networks/"+ids[0], `"name": "changed"`)
		Must(t, view.Of[cloud.Network](session.Region(GRA)).Delete(t.Context(), last))
		fresh, err := get(t, session, GRA, ids[0])
		Must(t, err)
		Equal(t, "the name after a write", fresh.Name.Value, "changed")
	})
}
