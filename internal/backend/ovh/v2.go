package ovh

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

// v2Spec is the target of every kind, in a create or an update.
type v2Spec struct {
	Location     v2Location            `json:"location,omitzero"`
	Name         cloud.Opt[string]     `json:"name,omitzero"`
	Description  cloud.Opt[string]     `json:"description,omitzero"`
	VLAN         cloud.Opt[int64]      `json:"vlanId,omitzero"`
	DHCP         cloud.Opt[bool]       `json:"dhcpEnabled,omitzero"`
	DNSServers   cloud.Opt[[]string]   `json:"dnsNameservers,omitzero"`
	GatewayIP    cloud.Opt[string]     `json:"gatewayIp,omitzero"`
	Pools        cloud.Opt[[]wirePool] `json:"allocationPools,omitzero"`
	External     *v2External           `json:"externalGateway,omitzero"`
	Subnets      cloud.Opt[[]wireID]   `json:"subnets,omitzero"`
	FloatingUUID string                `json:"id,omitzero"`
}

type v2Location struct {
	Region string `json:"region"`
}

type v2External struct {
	Enabled bool   `json:"enabled"`
	Model   string `json:"model,omitzero"`
}

type v2Write struct {
	Checksum string `json:"checksum,omitzero"`
	Target   v2Spec `json:"targetSpec"`
}

type v2Object struct {
	wireID
	v2Write
	Status  string  `json:"resourceStatus"`
	Current *v2Spec `json:"currentState"`
	Tasks   []struct {
		Errors []struct{ Message string }
	} `json:"currentTasks"`
}

// neutronID is the UUID, if it is known yet. A floating IP's own ID is its address.
func (o v2Object) neutronID() string {
	if cloud.IsUUID(o.ID) {
		return o.ID
	}
	if o.Current == nil {
		return ""
	}
	return o.Current.FloatingUUID
}

func (o v2Object) description() cloud.Opt[string] {
	if o.Current != nil {
		return cloud.Some(o.Current.Description.Value)
	}
	return cloud.Some(o.Target.Description.Value)
}

func (o v2Object) readiness() error {
	switch o.Status {
	case "READY", "OUT_OF_SYNC":
		return nil
	case "ERROR":
		var reasons []string
		for _, task := range o.Tasks {
			for _, failure := range task.Errors {
				reasons = append(reasons, failure.Message)
			}
		}
		return cloud.Fail(cloud.Invalid, "OVHcloud could not apply it", "It says: %s. Change what that names, then apply again.", strings.Join(reasons, "; "))
	case "CREATING", "CREATION_PLANNED", "UPDATING":
		return errUnfinished
	default:
		return cloud.Fail(cloud.NoAnswer, "OVHcloud does not know the object's state", "Its status in API v2 is %q.", o.Status).WithOutcome(cloud.NotSent)
	}
}

func (b *Backend) v2Await(ctx context.Context, collection string, object v2Object) (v2Object, error) {
	err := b.poll(ctx, func() error {
		latest, err := getOne[v2Object](ctx, b, route(collection, object.ID), object.ID)
		if err != nil {
			return err
		}
		object = latest
		return object.readiness()
	})
	return object, err
}

// v2Create gives an object that has yet to be read through v1, which confirms its UUID.
func (b *Backend) v2Create(ctx context.Context, p place, collection string, spec v2Spec) (cloud.Meta, error) {
	spec.Location.Region = p.regionName
	object, err := send[v2Object](ctx, b, request{method: http.MethodPost, path: collection, body: v2Write{Target: spec}})
	if err == nil && object.ID == "" {
		err = malformed(collection)
	}
	if err == nil {
		object, err = b.v2Await(ctx, collection, object)
	}
	if err == nil && object.neutronID() == "" {
		err = malformed(collection)
	}
	meta := p.meta(object.neutronID())
	meta.Description, meta.Building = spec.Description, true
	return meta, err
}

// v2Update replaces a whole target, so spec must give all that is to stay. id is the object's in v2.
func (b *Backend) v2Update(ctx context.Context, collection, id, uuid string, spec func(now v2Object) v2Spec) error {
	path := route(collection, id)
	object, err := getOne[v2Object](ctx, b, path, id)
	if cloud.Is(err, cloud.NotFound) || err == nil && object.Current != nil && object.neutronID() != uuid { // addresses get reused
		return cloud.Fail(cloud.Unsupported, "OVHcloud's API v2, which this needs, does not know the object", "%s", workaround)
	}
	if err == nil && object.Status != "ERROR" {
		err = object.readiness()
	}
	if err != nil {
		return err
	}
	if _, err = b.call(ctx, request{method: http.MethodPut, path: path, body: v2Write{object.Checksum, spec(object)}}); err != nil {
		return err
	}
	_, err = b.v2Await(ctx, collection, object)
	return err
}

func (b *Backend) v2List(ctx context.Context, collection string) ([]v2Object, error) {
	var all []v2Object
	var cursors []string
	for r := (request{method: http.MethodGet, path: collection}); ; {
		reply, err := b.call(ctx, r)
		page, err := decode[[]v2Object](r, reply, err)
		if err != nil {
			return nil, unproven(err)
		}
		all = append(all, page...)
		if r.cursor = reply.Header.Get("X-Pagination-Cursor-Next"); r.cursor == "" {
			return all, nil
		}
		if slices.Contains(cursors, r.cursor) || len(cursors) == transport.MaxPages {
			return nil, transport.Endless(r.String())
		}
		cursors = append(cursors, r.cursor)
	}
}

// described adds descriptions from v2 to a v1 listing, if the query asks for them. It reads v2 first and
// waits for an object with the wanted description, so that v1 has it too.
func described[T cloud.Object](ctx context.Context, b *Backend, collection string, query cloud.Query, list func() ([]T, error)) ([]T, error) {
	if !query.Described {
		return list()
	}
	objects, err := b.v2List(ctx, collection)
	if err != nil {
		return nil, err
	}
	descriptions := map[string]cloud.Opt[string]{}
	for _, object := range objects {
		if cloud.HasToken(query.Description.Value) && object.description() == query.Description && cloud.Is(object.readiness(), cloud.NotReady) {
			if object, err = b.v2Await(ctx, collection, object); err != nil {
				return nil, err
			}
		}
		descriptions[object.neutronID()] = object.description()
	}
	listed, err := list()
	for i := range listed {
		cloud.MetaOf(&listed[i]).Description = descriptions[listed[i].Base().ID]
	}
	return listed, err
}
