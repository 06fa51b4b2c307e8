package proxy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/hold"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/memo"
)

// mark tells the object of one create from all others, until the create has ended.
type mark struct {
	token string
	// search is the path and query of a list that has the object, if it exists.
	search     string
	inMetadata bool
	unmarked   []byte
}

// metadataKey holds the token of a server or a volume.
const metadataKey = "holdfast_create"

// Where a mark can go, and be taken out again. The other kinds have a natural key, or take no update when new.
var (
	markedByDescription = []string{
		"networks", "subnets", "ports", "routers", "floatingips", "security-groups", "subnetpools", "trunks", "policies",
		"address-groups", "segments", "loadbalancers",
	}
	markedByMetadata = map[cloud.Service]string{cloud.ServiceCompute: "servers", cloud.ServiceVolume: "volumes"}
)

// addMark changes the request, if its kind can carry a mark.
func (c *Creation) addMark() {
	e, token := c.exchange, cloud.NewToken()
	collection, description := c.Collection(), c.Asked.Text("description")
	describable := e.Route.Service == cloud.ServiceNetwork || e.Route.Service == cloud.ServiceLoadBalancer
	marked := maps.Clone(c.Asked)
	switch {
	case c.key == "":
		return
	case markedByMetadata[e.Route.Service] == collection:
		metadata := Fields{metadataKey: encoded(token)}
		maps.Copy(metadata, decoded[Fields](c.Asked["metadata"]))
		marked["metadata"] = encoded(metadata)
		c.mark = &mark{token: token, inMetadata: true, search: e.Route.Path + "/detail?" + c.byName().Encode()}
	case describable && slices.Contains(markedByDescription, collection) && utf8.RuneCountInString(description)+cloud.TokenLength <= cloud.MaxText:
		marked["description"] = encoded(cloud.WithToken(description, token))
		c.mark = &mark{token: token, search: e.Route.Path + "?" + url.Values{"description": {marked.Text("description")}}.Encode()}
	default:
		return
	}
	body := decoded[Fields](e.sent)
	body[c.key] = encoded(marked)
	c.mark.unmarked, e.sent = e.sent, encoded(body)
	c.placeholder = placeholderFor(token, []byte(c.mark.search))
}

// byName narrows a list. Nova takes the name for a pattern, so one with special characters is left out.
func (c *Creation) byName() url.Values {
	if name := c.Asked.Text("name"); name != "" && name == regexp.QuoteMeta(name) {
		return url.Values{"name": {name}}
	}
	return nil
}

func (m mark) isOn(listed Fields) bool {
	return strings.Contains(string(listed["description"])+string(listed["metadata"]), m.token)
}

func findMarked(ctx context.Context, service *view.Service, m mark) (Fields, error) {
	listed, err := listAt(ctx, service, m.search)
	if at := slices.IndexFunc(listed, m.isOn); at >= 0 {
		return listed[at], nil
	}
	return nil, cmp.Or[error](err, hold.ErrNotMade)
}

var errNoList = cloud.Fail(cloud.NoAnswer, "its answer is malformed", "It gave no list where one was asked for.")

func listAt(ctx context.Context, service *view.Service, target string) ([]Fields, error) {
	body, err := service.Browse(ctx, target)
	if err != nil && !cloud.Is(err, cloud.NotFound) {
		return nil, err
	}
	listed := Listed(body)
	if listed == nil {
		return nil, errNoList
	}
	return listed, nil
}

var anyMark = regexp.MustCompile(` ?\[holdfast:([0-9a-f]{12})\]|, ?"` + metadataKey + `": ?"([0-9a-f]{12})"|"` + metadataKey + `": ?"([0-9a-f]{12})",?`)

// withoutMarks hides this session's marks from the provider, which would store them.
func (s *Session) withoutMarks(body []byte) []byte {
	if !bytes.Contains(body, []byte("holdfast")) {
		return body
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return anyMark.ReplaceAllFunc(body, func(found []byte) []byte {
		if s.marked[string(bytes.Join(anyMark.FindSubmatch(found)[1:], nil))] != nil {
			return nil
		}
		return found
	})
}

// Unmark takes the mark off the object, once. It waits for as long as the object is too busy for that.
func (c *Creation) Unmark(ctx context.Context) error {
	id := c.KnownID()
	if c.mark == nil || id == "" || id == c.placeholder || c.mustKeepMark() {
		return nil
	}
	failure, interrupted := c.unmarking.Get(ctx, memo.Only{}, func(ctx context.Context) (error, error) { return c.unmark(ctx, id), nil })
	return cmp.Or(failure, interrupted)
}

func (c *Creation) mustKeepMark() bool {
	s := c.exchange.session
	s.mu.Lock()
	defer s.mu.Unlock()
	return c.keepsMark
}

// repeatedInUpdates are a floating IP's fields that Neutron works out anew, or drops, if an update leaves them out.
var repeatedInUpdates = []string{"port_id", "fixed_ip_address", "qos_policy_id"}

// unmarkingUpdate is the update that restores the description, and changes nothing else.
func (c *Creation) unmarkingUpdate() Fields {
	update := maps.Clone(c.Asked)
	maps.DeleteFunc(update, func(name string, _ json.RawMessage) bool {
		return c.Collection() != "floatingips" || !slices.Contains(repeatedInUpdates, name)
	})
	update["description"] = encoded(c.Asked.Text("description"))
	return update
}

func (c *Creation) unmark(ctx context.Context, id string) error {
	s, own := c.exchange.session, path.Join(c.exchange.Route.Path, id)
	e := c.exchange.at(http.MethodPut, own, nil)
	e.sent = wrap(c.key, encoded(c.unmarkingUpdate()))
	if c.mark.inMetadata {
		e = c.exchange.at(http.MethodDelete, path.Join(own, "metadata", metadataKey), nil)
	}
	return s.retryFor(ctx, s.timeouts.Read(), func() error {
		if session, err := s.openStack.Session(); err == nil { // a long create can outlast its first token
			e.request.Header.Set("X-Auth-Token", session.Token)
		}
		if err := e.Service.Down(); err != nil {
			return err
		}
		result := s.sendWrite(ctx, e)
		if result.accepted() {
			c.noteEcho(result.reply)
		}
		if result.evidence == nil && result.reply.Status >= http.StatusBadRequest && result.reply.Status != http.StatusNotFound {
			return cloud.Fail(cloud.NotReady, "it takes no change yet", "It answered %d.", result.reply.Status)
		}
		return result.evidence
	})
}
