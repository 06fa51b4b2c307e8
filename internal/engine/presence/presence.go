// Package presence decides whether an object is present, gone or unverified. Nothing else may.
package presence

import (
	"context"
	"fmt"

	"terraform-provider-holdfast/internal/cloud"
)

// State is the outcome of the decision.
type State int

const (
	// Unverified is the zero value: the object must be kept.
	Unverified State = iota
	// Present means that the cloud showed the object.
	Present
	// Gone means that the cloud proved it deleted.
	Gone
	// Refused means that these credentials cannot speak for the object.
	Refused
)

// CauseForeign is the cause when a healthy region hides an object that another project owns.
const CauseForeign = "another project's object is no longer visible"

// Verdict is a state and, unless that is Present or Gone, the reason for it.
type Verdict struct {
	State  State
	Reason *cloud.Error
}

// Recorded is what the state remembers of an object.
type Recorded struct {
	// Project is the credentials' project when the object was recorded, if known.
	Project string
	// Owner is the project that owns the object, if known.
	Owner string
	// Landmarks live in the same database as the object: those recorded, and its parent.
	Landmarks []cloud.Ref
	// Unrecorded is set if no landmarks were ever recorded, as after a move from another provider.
	Unrecorded bool
}

// Witness gives evidence about one region.
type Witness interface {
	Project(ctx context.Context) (string, error)
	// See returns nil if the region shows the landmark right now.
	See(ctx context.Context, landmark cloud.Ref) error
	// SeeOlderObject returns nil if the region lists an older object of the project that no other region does.
	SeeOlderObject(ctx context.Context) error
	// Settle waits until reads have caught up with writes.
	Settle(ctx context.Context) error
}

// Judge weighs what look reports about the object: nil if it saw it, and otherwise the evidence.
func Judge(ctx context.Context, witness Witness, recorded Recorded, look func() error) Verdict {
	project, err := witness.Project(ctx)
	if err != nil {
		return withoutProof(err)
	}
	if err := SameProject(recorded.Project, project); err != nil {
		return withoutProof(err)
	}
	// Two rounds, because a region that comes back between a denial and a landmark shows both.
	for round := range 2 {
		switch err := look(); {
		case err == nil:
			return Verdict{State: Present}
		case cloud.Is(err, cloud.Detached):
			return Verdict{State: Gone}
		case !cloud.Is(err, cloud.NotFound):
			return withoutProof(err)
		}
		if err := seeLandmark(ctx, witness, recorded); err != nil {
			return withoutProof(err)
		}
		if recorded.Owner != "" && recorded.Owner != project {
			return withoutProof(cloud.Fail(cloud.NoAnswer, CauseForeign,
				"It belongs to project %s, which has either deleted it or stopped sharing it.", recorded.Owner))
		}
		if round == 0 {
			if err := witness.Settle(ctx); err != nil {
				return withoutProof(err)
			}
		}
	}
	return Verdict{State: Gone}
}

// SameProject refuses credentials of another project than the recorded one, to which all is "not found".
func SameProject(recorded, current string) error {
	if recorded == "" || recorded == current {
		return nil
	}
	return &cloud.Error{Class: cloud.Denied, Cause: "the credentials are for another project", Detail: fmt.Sprintf(
		"The state was written with credentials for project %s, and these are for project %s. "+
			"Sign in to the first project. If the change is intended, remove the object from the state and import it again.",
		recorded, current)}
}

// CauseNoLandmark is the cause when a region denies the object and all its landmarks.
const CauseNoLandmark = "it does not show this project's data"

func seeLandmark(ctx context.Context, witness Witness, recorded Recorded) error {
	for _, landmark := range recorded.Landmarks {
		if err := witness.See(ctx, landmark); !cloud.Is(err, cloud.NotFound) {
			return err
		}
	}
	if recorded.Unrecorded {
		if err := witness.SeeOlderObject(ctx); !cloud.Is(err, cloud.NotFound) {
			return err
		}
	}
	return cloud.Fail(cloud.NoAnswer, CauseNoLandmark,
		"It denies the object, but also everything that is known to live beside it, as an empty or misrouted database would.")
}

func withoutProof(err error) Verdict {
	if cloud.Is(err, cloud.Denied, cloud.Unsupported) {
		return Verdict{State: Refused, Reason: cloud.Evidence(err)}
	}
	return Verdict{State: Unverified, Reason: cloud.Evidence(err)}
}
