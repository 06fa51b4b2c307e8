package ovh

import (
	"cmp"
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

type wireOperation struct {
	wireID
	Action        string          `json:"action"`
	Status        string          `json:"status"`
	ResourceID    string          `json:"resourceId"`
	SubOperations []wireOperation `json:"subOperations"`
}

func (o wireOperation) failed() bool { return o.Status == "in-error" || o.Status == "canceled" }

func (o wireOperation) running() bool { return o.Status != "completed" && !o.failed() }

func (o wireOperation) resource(action string) string {
	id := o.ResourceID
	for _, step := range o.SubOperations {
		if step.Action == action {
			id = cmp.Or(id, step.ResourceID)
		}
	}
	return id
}

var errUnfinished = cloud.Unfinished("OVHcloud has not finished it in time")

// poll repeats check with backoff for as long as the resource's timeout allows, through passing faults.
// Whatever ends it early, the write that is being waited for may still be running.
func (b *Backend) poll(ctx context.Context, check func() error) error {
	err := b.timeouts.Await(ctx, b.timeouts.Race(), check)
	if err != nil && !cloud.Is(err, cloud.Invalid) {
		evidence := cloud.Evidence(err)
		return &cloud.Error{Class: cloud.NoAnswer, Outcome: cloud.Running, Cause: evidence.Cause, Detail: evidence.Detail}
	}
	return err
}

// operate sends a request that starts an operation, and waits for it. It returns the ID of the object that
// the action made as soon as that is known, also beside an error.
func (b *Backend) operate(ctx context.Context, p place, r request, action string) (id string, err error) {
	started, err := send[wireOperation](ctx, b, r)
	if err == nil && started.ID == "" {
		err = malformed(r.path)
	}
	if err != nil {
		return "", err
	}
	err = b.poll(ctx, func() error {
		operation, err := getOne[wireOperation](ctx, b, p.project("operation", started.ID), started.ID)
		id = cmp.Or(operation.resource(action), id)
		switch {
		case err != nil:
			return err
		case operation.failed():
			return cloud.Fail(cloud.Invalid, "OVHcloud's operation failed",
				"Operation %s ended as %s, and OVHcloud gives no reason. Check the quota and what depends on the object.", started.ID, operation.Status)
		case operation.running():
			return errUnfinished
		}
		return nil
	})
	if cloud.Is(err, cloud.NoAnswer) {
		unfinished := *cloud.Evidence(err)
		unfinished.Operation = started.ID
		return id, &unfinished
	}
	return id, err
}

// Running implements [cloud.Backend].
func (b *Backend) Running(ctx context.Context, id string) (bool, error) {
	p, err := b.place(ctx, "")
	if err != nil {
		return false, err
	}
	operation, err := getOne[wireOperation](ctx, b, p.project("operation", id), id)
	if cloud.Is(err, cloud.NotFound) {
		return false, nil // long over; the proof of deletion still has to follow
	}
	return operation.running(), err
}
