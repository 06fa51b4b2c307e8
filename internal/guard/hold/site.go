package hold

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/retry"
)

// site is one service in one region, as one provider instance sees it.
type site struct {
	*view.Service
	run     *Run
	session *kind.Env
	// probes has the time at which the last good probe began.
	probes memo.Table[memo.Only, time.Time]
	// survivors has one of a provider block's objects that the service shows, or the zero value.
	survivors memo.Table[string, cloud.Ref]
	confirmed memo.Table[memo.Only, memo.Only]

	mu sync.Mutex
	// sighted is set once the service has shown one of the state's objects to this instance.
	sighted bool
	// deleting are the objects whose deletion has begun, and which are no landmarks any more.
	deleting []cloud.Ref
}

func (i *Instance) siteOf(ctx context.Context, project, region string, service cloud.Service) (*site, error) {
	session, err := i.account.Load().Session(project, region)
	if err != nil {
		return nil, err
	}
	in, err := session.Session.RegionOr(ctx, region)
	if err != nil {
		return nil, err
	}
	return i.siteIn(session, in, service), nil
}

func (i *Instance) siteIn(session *kind.Env, region *view.Region, name cloud.Service) *site {
	service := region.Service(name)
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.sites[service] == nil {
		s := &site{Service: service, run: i.run, session: session}
		remember := func(error) time.Duration { return s.timeouts().Reprobe() }
		s.probes.KeepError, s.survivors.KeepError, s.confirmed.KeepError = remember, remember, remember
		i.sites[service] = s
	}
	return i.sites[service]
}

func (s *site) timeouts() retry.Timeouts { return s.session.Session.Timeouts }

// probe returns nil if the service has answered for this project since the given time. Callers share a request.
func (s *site) probe(ctx context.Context, since time.Time) error {
	if err := s.KnownFault(); err != nil {
		return err
	}
	slow := time.AfterFunc(s.timeouts().Settle(), func() { s.run.probeAhead(ctx, s.Region.Name) })
	defer slow.Stop()
	s.probes.Forget(memo.Only{}, func(began time.Time) bool { return began.Before(since) })
	_, err := s.probes.Get(ctx, memo.Only{}, s.ask(since))
	return err
}

func (s *site) ask(since time.Time) func(context.Context) (time.Time, error) {
	return func(ctx context.Context) (time.Time, error) {
		began := time.Now()
		if since.IsZero() {
			return began, s.Serving(ctx)
		}
		return began, s.Probe(ctx)
	}
}

// probeAhead is for a region that is slow to answer. The CLI comes to its servers only after its networks,
// so a silent region would otherwise cost one wait for each service and provider block.
func (r *Run) probeAhead(ctx context.Context, region string) {
	r.mu.Lock()
	instances := slices.Clone(r.instances)
	r.mu.Unlock()
	for _, i := range instances {
		for _, service := range cloud.Services {
			if i.account.Load() == nil {
				break
			}
			if at, err := i.siteOf(ctx, "", region, service); err == nil {
				at.probes.Start(ctx, memo.Only{}, at.ask(time.Time{}))
			}
		}
	}
}

// database names the data that the site is meant to serve.
func (s *site) database(ctx context.Context) (database, error) {
	project, err := s.Project(ctx)
	return database{project, strings.ToUpper(s.Region.Name), s.Name}, err
}

// noteSighting records that the service has the state's database, and so that its landmarks are in that one.
func (s *site) noteSighting(ctx context.Context) {
	s.mu.Lock()
	first := !s.sighted
	s.sighted = true
	s.mu.Unlock()
	if !first {
		return
	}
	landmarks, _ := s.Landmarks(ctx) // the probe has fetched them, or there are none to be had
	if own, err := s.database(ctx); err == nil && len(landmarks) > 0 {
		s.run.mu.Lock()
		defer s.run.mu.Unlock()
		s.run.landmarks[own] = landmarks
	}
}

func (s *site) wasSighted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sighted
}

func (s *site) noteDeleting(object cloud.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deleting = append(s.deleting, object)
}

// learnedLandmarks are those that this run has found beside the state's objects.
func (s *site) learnedLandmarks(own database) []cloud.Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return cloud.Where(s.run.landmarks[own], func(landmark cloud.Ref) bool { return !slices.Contains(s.deleting, landmark) })
}
