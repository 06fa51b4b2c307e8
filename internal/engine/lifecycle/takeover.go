package lifecycle

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
)

// Under create_before_destroy, a replacement is created while the old object still has the key. The protocol
// tells a create nothing of what it replaces, so the plan leaves a note in the CLI's data folder. The note
// names the holder that this resource had. Without it the create is refused, as for anyone else's key.

func (s *instance[T]) takeoverNote(key string) string {
	return filepath.Join(s.env.DataDir, "holdfast", url.QueryEscape(string(s.known.Kind())+"-"+key))
}

// allowTakeover is called for the second half of a replacement.
func (s *instance[T]) allowTakeover(replaced string) {
	if s.kind.Holder == nil {
		return
	}
	if old, seen := s.collection.Seen(cloud.Stub[T](s.region.Name, replaced)); seen && os.MkdirAll(filepath.Dir(s.takeoverNote(replaced)), 0o750) == nil {
		_ = os.WriteFile(s.takeoverNote(replaced), []byte(s.kind.Holder(old)), 0o600) // without it, apply names the way out
	}
}

// createOrTakeOver creates s.known, or takes its key from the object that it replaces.
func (s *instance[T]) createOrTakeOver(ctx context.Context, race time.Duration) (T, error) {
	if s.kind.Holder == nil {
		return s.createOnce(ctx, race)
	}
	note := s.takeoverNote(s.known.Key())
	if holder, err := os.ReadFile(note); err == nil {
		defer os.RemoveAll(note)
		if current, err := s.collection.Fetch(ctx, s.known); err == nil && s.kind.Holder(current) == string(holder) {
			taken, err := s.send(ctx, current, current, s.known, race, 0)
			if err != nil {
				var none T
				return none, err
			}
			s.region.Note(view.TakenOver, cloud.RefOf(taken))
			return taken, nil
		}
	}
	return s.createOnce(ctx, race)
}
