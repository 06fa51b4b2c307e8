package view

import (
	"context"
	"slices"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
)

var _ presence.Witness = (*Service)(nil)

// Project implements [presence.Witness].
func (s *Service) Project(ctx context.Context) (string, error) { return s.Region.Project(ctx) }

// ReadLag implements [presence.Witness].
func (s *Service) ReadLag() time.Duration { return s.Region.Session.ReadLag }

// See implements [presence.Witness].
func (s *Service) See(ctx context.Context, object cloud.Ref) error {
	return s.read(ctx, func(ctx context.Context) error { return s.api.See(ctx, s.Region.Name, object) })
}

// Corroborate implements [presence.Witness].
func (s *Service) Corroborate(ctx context.Context, denied cloud.Ref, landmarks []cloud.Ref) error {
	other, has := s.api.(cloud.Corroborator)
	if !has || denied.ID == "" {
		return &cloud.Error{Class: cloud.NotFound}
	}
	return s.read(ctx, func(ctx context.Context) error { return other.Corroborate(ctx, s.Region.Name, denied, landmarks) })
}

// Contradiction implements [presence.Witness].
func (s *Service) Contradiction() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.contradiction
}

// MarkContradiction implements [presence.Witness].
func (s *Service) MarkContradiction(evidence error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contradiction = evidence
}

// ShownElsewhere implements [presence.Witness]. It asks once per process.
func (s *Service) ShownElsewhere(ctx context.Context, object cloud.Ref) bool {
	shown, err := s.elsewhere.Get(ctx, object, func(ctx context.Context) (bool, error) {
		return slices.ContainsFunc(s.insistInOtherRegions(ctx, object), func(answer Answer[struct{}]) bool { return answer.Err == nil }), nil
	})
	return shown || err != nil // an interrupt must not pass for proof
}

// RegionsShowing are the other regions whose service of this name shows the object.
func (s *Service) RegionsShowing(ctx context.Context, object cloud.Ref) (names []string) {
	for _, answer := range s.askOtherRegions(ctx, func(ctx context.Context, other *Service) error { return other.See(ctx, object) }) {
		if answer.Err == nil {
			names = append(names, answer.Region.Name)
		}
	}
	return names
}

// OnlyHere reports whether every other region denies the object. One that does not answer might have it.
func (s *Service) OnlyHere(ctx context.Context, object cloud.Ref) bool {
	only, _ := s.onlyHere.Get(ctx, object, func(ctx context.Context) (bool, error) {
		answers := s.insistInOtherRegions(ctx, object)
		return !slices.ContainsFunc(answers, func(answer Answer[struct{}]) bool { return !cloud.Is(answer.Err, cloud.NotFound, cloud.Unsupported) }), nil
	})
	return only
}

// insistInOtherRegions repeats their denials, because a proof rests on them and they too can have a bad back end.
func (s *Service) insistInOtherRegions(ctx context.Context, object cloud.Ref) []Answer[struct{}] {
	return s.askOtherRegions(ctx, func(ctx context.Context, other *Service) error {
		return presence.RepeatDenial(ctx, func(ctx context.Context) error { return other.See(ctx, object) })
	})
}

func (s *Service) askOtherRegions(ctx context.Context, ask func(context.Context, *Service) error) []Answer[struct{}] {
	regions, _ := s.Region.Session.AllRegions(ctx) // a region that is not listed cannot be asked
	return AskAll(cloud.Where(regions, func(other *Region) bool { return other != s.Region }), func(other *Region) (struct{}, error) {
		return struct{}{}, ask(cloud.Optional(ctx), other.Service(s.Name))
	})
}

// SeeOlderObject implements [presence.Witness], with a network that is older than this process.
func (s *Service) SeeOlderObject(ctx context.Context) error {
	none := &cloud.Error{Class: cloud.NotFound, Cause: "no older network"}
	if s.Name != cloud.ServiceNetwork {
		return none
	}
	project, err := s.Project(ctx)
	if err != nil {
		return err
	}
	networks, err := Of[cloud.Network](s.Region).List(ctx, cloud.Query{ProjectID: project})
	if err != nil {
		return err
	}
	older := slices.IndexFunc(networks, func(network cloud.Network) bool {
		return network.ProjectID == project && network.Created.Before(s.Region.Session.started)
	})
	if older < 0 || !s.OnlyHere(ctx, cloud.RefOf(networks[older])) {
		return none
	}
	return s.See(ctx, cloud.RefOf(networks[older]))
}
