package lifecycle

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"terraform-provider-holdfast/internal/cloud"
)

// pending stands for a create whose outcome is not known. It lives in the ID, as pending:TIME:TOKEN:OPERATION,
// because the CLI drops the private state of a tainted object.
type pending struct {
	since time.Time
	// token is empty if the object's natural key identifies it.
	token     string
	operation string
}

// placeholderFor keeps an ID that the spec has already, as an association's is its floating IP's.
func placeholderFor[T cloud.Object](spec T, p pending) T {
	if meta := cloud.MetaOf(&spec); meta.ID == "" {
		meta.ID = fmt.Sprintf("pending:%d:%s:%s", p.since.Unix(), p.token, p.operation)
	}
	return spec
}

func pendingOf(object cloud.Object) (pending, bool) {
	parts := strings.SplitN(object.Base().ID, ":", 4)
	if len(parts) != 4 || parts[0] != "pending" {
		return pending{}, false
	}
	seconds, err := strconv.ParseInt(parts[1], 10, 64)
	return pending{time.Unix(seconds, 0), parts[2], parts[3]}, err == nil
}

func isPlaceholder(object cloud.Object) bool {
	_, is := pendingOf(object)
	return is
}

// resolve reports on a placeholder's object as a read by ID would.
func (s *instance[T]) resolve(ctx context.Context, request pending) (none T, err error) {
	running := false
	if request.operation != "" { // asked first, so that it cannot end between the list and the answer
		if running, err = s.env.Session.Backend.Running(ctx, request.operation); err != nil {
			return none, err
		}
	}
	found, err := s.candidates(ctx, request.token)
	if err != nil {
		return none, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	if settled := request.since.Add(s.env.Session.Timeouts.LateCreate() + s.env.Session.ReadLag); running || time.Now().Before(settled) {
		return none, cloud.Fail(cloud.NoAnswer, "an earlier create may still be running", "Its object has not appeared.").
			Adding("Try again after %s.", settled.UTC().Format(time.RFC3339))
	}
	return none, cloud.Fail(cloud.NotFound, "the create never happened", "")
}
