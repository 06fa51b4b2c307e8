package lifecycle

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// action words an operation for a message.
func (s *instance[T]) action(verb string) string {
	return fmt.Sprintf("%s %s in %s", verb, cloud.Label(s.known), s.region.Name)
}

// hold reports an object that stays in the state unverified.
func (s *instance[T]) hold(diagnostics *diag.Diagnostics, reason *cloud.Error) {
	s.outage(diagnostics, s.region.Name, reason, fmt.Sprintf(
		"Holdfast could not verify %s, and keeps it in the state as it is. If it is gone for good, "+
			"take it out with a `removed` block or `state rm`.", cloud.Label(s.known)))
}

// outage words the summary by region and cause alone, so that the CLI folds the warnings of one outage.
func (b *base[T]) outage(diagnostics *diag.Diagnostics, region string, reason *cloud.Error, consequence string) {
	b.warn(diagnostics, fmt.Sprintf("Region %s is unverified: %s", region, reason.Cause), consequence+"\n\n"+reason.Detail)
}

// warn is an error for a drift job, which reads only the exit code.
func (b *base[T]) warn(diagnostics *diag.Diagnostics, summary, detail string) {
	if b.env.Strict {
		diagnostics.AddError(summary, detail+"\n\nThis is an error because on_outage is \"fail\".")
	} else {
		diagnostics.AddWarning(summary, detail)
	}
}

// blocked adds what is in the way to an in-use error.
func (s *instance[T]) blocked(ctx context.Context, err error, find kind.Blockers[T]) error {
	if !cloud.Is(err, cloud.InUse) || cloud.HasReason(err, cloud.ReasonCascade) || find == nil {
		return err
	}
	// The operation's time may be up, and the names are still worth one read.
	blockers, _ := find(cloud.Optional(context.WithoutCancel(ctx)), s.region, s.known)
	if len(blockers) == 0 {
		return err
	}
	return cloud.Evidence(err).Adding("In the way, and left untouched:%s\nRemove them, or have them give it up, then apply again.", bulleted(blockers))
}

func bulleted(lines []string) string { return "\n  - " + strings.Join(lines, "\n  - ") }

// report is [kind.Report] for an operation on this object.
func (s *instance[T]) report(diagnostics *diag.Diagnostics, verb string, err error) bool {
	if cloud.Is(err, cloud.NoAnswer) && cloud.Evidence(err).Outcome == cloud.Crashed {
		err = cloud.Evidence(err).Adding("The region answers other requests, so the cause is most likely in this one. " +
			"Some clouds fail this way on an emoji or another four-byte character in a name, description or tag.")
	}
	return kind.Report(diagnostics, s.action(verb), err)
}
