package contract

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestPaging(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	hand, store := c.Hand(GRA), storeOf[cloud.Router](t, connect(t, c))
	for range 5 {
		hand.Create("routers", "")
	}
	paged := func(faults ...faultproxy.Rule) ([]cloud.Router, error) {
		c.Heal()
		c.Add(faultproxy.Rule{Pattern: "limit=", Fault: faultproxy.Before(func(r *http.Request) {
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=500", "limit=2", 1)
		})})
		for _, rule := range faults {
			c.Add(rule)
		}
		return store.List(t.Context(), GRA, cloud.Query{})
	}

	// The links name another proxy of ours, which must hear nothing.
	elsewhere := c.Fork(t)
	listed, err := paged(faultproxy.Rule{Pattern: "limit=", Fault: faultproxy.Rewrite(func(body []byte) []byte {
		return regexp.MustCompile(`"href": ?"http://[^/]+`).ReplaceAll(body, []byte(`"href": "`+elsewhere.URL))
	})})
	Must(t, err)
	Equal(t, "routers", len(listed), 5)
	Equal(t, "pages", len(Sent(c.Drain(), http.MethodGet, "routers")), 3)
	Equal(t, "requests to the other host", elsewhere.Drain(), nil)

	listed, err = paged(faultproxy.Rule{Pattern: "marker=", Times: 1, Fault: faultproxy.Before(func(r *http.Request) {
		hand.Try(http.MethodDelete, "routers/"+r.URL.Query().Get("marker"), "")
	})})
	Must(t, err)
	Equal(t, "routers after the marker was deleted", len(listed), 4)

	listed, err = paged(faultproxy.Rule{Pattern: "limit=", Times: 1, Fault: faultproxy.Replace(`"routers":`, `"routers": [], "hidden":`)})
	Must(t, err)
	Equal(t, "routers behind an empty first page", len(listed), 2)

	_, err = paged(faultproxy.Rule{Pattern: "marker=", Fault: faultproxy.Before(func(r *http.Request) {
		r.URL.RawQuery = "limit=2"
	})})
	class(t, "a list that loops", err, cloud.NoAnswer)
	Contains(t, err.Error(), "does not end")

	_, err = paged(faultproxy.Rule{Pattern: "marker=", Fault: faultproxy.Answer(http.StatusOK, `{"error": "oops"}`)})
	class(t, "a page without its key", err, cloud.NoAnswer)

	_, err = paged(faultproxy.Rule{Fault: faultproxy.Answer(http.StatusTemporaryRedirect, "", "Location", elsewhere.URL)})
	class(t, "a redirect", err, cloud.NoAnswer)
	Equal(t, "requests to the other host", elsewhere.Drain(), nil)

	_, err = paged(faultproxy.Rule{Fault: faultproxy.Rewrite(func(body []byte) []byte { return append(body, bytes.Repeat([]byte(" "), 32<<20)...) })})
	Contains(t, cloud.Evidence(err).Error(), "more than 32 MiB")
}

// Neutron's policy hides objects after the page is cut, and the link is then made for what is left.
func TestAThinnedPageIsNotTheLast(t *testing.T) {
	t.Parallel()
	c := Fake(t, fakecloud.Options{Regions: []string{GRA}})
	hand := c.Hand(GRA)
	for range 510 {
		hand.Create("routers", "")
	}
	c.Add(faultproxy.Rule{Pattern: "limit=", Times: 1, Fault: faultproxy.Rewrite(func(body []byte) []byte {
		var page map[string][]json.RawMessage
		Must(t, json.Unmarshal(body, &page))
		page["routers"], page["routers_links"] = page["routers"][1:], page["routers_links"][1:]
		thinned, err := json.Marshal(page)
		Must(t, err)
		return thinned
	})})
	listed, err := storeOf[cloud.Router](t, connect(t, c)).List(t.Context(), GRA, cloud.Query{})
	Must(t, err)
	Equal(t, "routers", len(listed), 509)
}
