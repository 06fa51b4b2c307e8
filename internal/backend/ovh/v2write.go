package ovh

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"terraform-provider-holdfast/internal/cloud"
)

// v2Await waits for the end of a write, and gives the object as it was last seen.
func (b *Backend) v2Await(ctx context.Context, collection string, object v2Object) (v2Object, error) {
	inSync := time.Now()
	err := b.poll(ctx, func() error {
		latest, err := getOne[v2Object](ctx, b, route(collection, object.ID), object.ID)
		if err != nil {
			return err
		}
		// OVHcloud's own provider expects this status on the way, so only one that lasts is a failure.
		if object = latest; object.Status != outOfSync {
			inSync = time.Now()
		} else if time.Since(inSync) < b.timeouts.LateCreate() {
			return cloud.Unfinished("its status is " + outOfSync)
		}
		return object.readiness()
	})
	return object, err
}

// v2Create gives an object that has yet to be read, which confirms its UUID.
func (b *Backend) v2Create(ctx context.Context, p place, collection string, spec v2Spec) (cloud.Meta, error) {
	spec.Location.Region = p.regionName
	object, err := send[v2Object](ctx, b, request{method: http.MethodPost, path: collection, body: v2Write{Target: spec}})
	if err == nil && object.ID == "" {
		err = malformed(collection)
	}
	if err == nil {
		if object, err = b.v2Await(ctx, collection, object); isError(object.Status) && object.Current == nil {
			err = b.withdraw(ctx, route(collection, object.ID), err)
		}
	}
	if err == nil && object.neutronID() == "" {
		err = malformed(collection)
	}
	meta := p.meta(object.neutronID())
	meta.Description, meta.Building = spec.Description, true
	return meta, err
}

// withdraw deletes v2's record of a create that failed before Neutron had the object. Reads go through v1,
// so no later run would find it.
func (b *Backend) withdraw(ctx context.Context, path string, failure error) error {
	if _, err := b.call(ctx, request{method: http.MethodDelete, path: path}); err != nil {
		return cloud.Evidence(failure).Adding("OVHcloud keeps a record of the attempt at %s. Delete it there: %s", path, err)
	}
	return failure
}

// v2Update replaces a whole target, so spec must give all that is to stay. id is the object's in v2.
func (b *Backend) v2Update(ctx context.Context, collection, id, uuid string, spec func(now v2Object) v2Spec) error {
	object, err := getOne[v2Object](ctx, b, route(collection, id), id)
	if cloud.Is(err, cloud.NotFound) || err == nil && object.Current != nil && object.neutronID() != uuid { // addresses get reused
		return cloud.Fail(cloud.Unsupported, "OVHcloud's API v2, which this needs, does not know the object", "%s", workaround)
	}
	if err = cmp.Or(err, object.settled()); err == nil {
		_, err = b.v2Replace(ctx, collection, object, spec(object))
	}
	return err
}

// v2Replace sends a new target, which the checksum lets through only if the object is still as it was read.
func (b *Backend) v2Replace(ctx context.Context, collection string, object v2Object, target v2Spec) (v2Object, error) {
	if _, err := b.call(ctx, request{method: http.MethodPut, path: route(collection, object.ID), body: v2Write{object.Checksum, target}}); err != nil {
		return object, err
	}
	return b.v2Await(ctx, collection, object)
}
