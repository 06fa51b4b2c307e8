package presence

import (
	"context"
	"errors"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
)

// script gives its answers in turn, and then repeats the last.
type script []error

func (s *script) next() error {
	answer := (*s)[0]
	if len(*s) > 1 {
		*s = (*s)[1:]
	}
	return answer
}

type witness struct {
	signIn, older error
	landmarks     script
}

func (w *witness) Project(context.Context) (string, error) { return "ours", w.signIn }
func (w *witness) See(context.Context, cloud.Ref) error    { return w.landmarks.next() }
func (w *witness) SeeOlderObject(context.Context) error    { return w.older }
func (*witness) Settle(context.Context) error              { return nil }

func TestJudge(t *testing.T) {
	of := func(class cloud.Class) error { return &cloud.Error{Class: class} }
	notFound, silence := of(cloud.NotFound), of(cloud.NoAnswer)
	recorded := Recorded{Project: "ours", Owner: "ours", Landmarks: make([]cloud.Ref, 2)}
	seen := witness{landmarks: script{nil}}
	for name, c := range map[string]struct {
		looks    script
		witness  witness
		recorded Recorded
		want     State
	}{
		"the object":                      {script{nil}, witness{}, recorded, Present},
		"a denial and a landmark":         {script{notFound}, seen, recorded, Gone},
		"a denial and the second one":     {script{notFound}, witness{landmarks: script{notFound, nil}}, recorded, Gone},
		"a parent without it":             {script{of(cloud.Detached)}, witness{}, recorded, Gone},
		"no answer":                       {script{silence}, seen, recorded, Unverified},
		"an error that nobody classified": {script{errors.New("?")}, seen, recorded, Unverified},
		"a refusal that is no denial":     {script{of(cloud.Invalid)}, seen, recorded, Unverified},
		"a denial and no landmark":        {script{notFound}, witness{landmarks: script{notFound}}, recorded, Unverified},
		"a denial, then silence":          {script{notFound}, witness{landmarks: script{silence, nil}}, recorded, Unverified},
		"the region returns in between":   {script{notFound, nil}, seen, recorded, Present},
		"the region fails again":          {script{notFound}, witness{landmarks: script{nil, notFound}}, recorded, Unverified},
		"another project's object":        {script{notFound}, seen, Recorded{Project: "ours", Owner: "theirs", Landmarks: recorded.Landmarks}, Unverified},
		"nothing recorded, and an elder":  {script{notFound}, witness{}, Recorded{Unrecorded: true}, Gone},
		"nothing recorded, and no elder":  {script{notFound}, witness{older: notFound}, Recorded{Unrecorded: true}, Unverified},
		"Keystone is down":                {script{nil}, witness{signIn: silence}, recorded, Unverified},
		"the sign-in is rejected":         {script{nil}, witness{signIn: of(cloud.Denied)}, recorded, Refused},
		"the service's own 403":           {script{of(cloud.Denied)}, seen, recorded, Refused},
		"another project's credentials":   {script{notFound}, seen, Recorded{Project: "theirs", Landmarks: recorded.Landmarks}, Refused},
	} {
		verdict := Judge(t.Context(), &c.witness, c.recorded, c.looks.next)
		if verdict.State != c.want || (verdict.Reason == nil) != (c.want == Present || c.want == Gone) {
			t.Errorf("%s: got state %d for the reason %v, want state %d", name, verdict.State, verdict.Reason, c.want)
		}
	}
}
