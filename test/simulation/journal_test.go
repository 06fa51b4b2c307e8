package simulation

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// journal is what happened, for the report of a history that fails.
type journal struct {
	mu      sync.Mutex
	entries []entry
}

// entry is formatted only if it is read.
type entry struct {
	at     time.Time
	format string
	args   []any
}

func (j *journal) note(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, entry{time.Now(), format, args})
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	var text strings.Builder
	for _, e := range j.entries {
		fmt.Fprintln(&text, e.at.Format("15:04:05.000"), fmt.Sprintf(e.format, e.args...))
	}
	return text.String()
}

// record notes each request with its answer. One that got none shows as 200 with no body.
func (j *journal) record(w http.ResponseWriter, r *http.Request, next http.Handler) {
	recorder, _ := w.(*httptest.ResponseRecorder) // as the proxy is in memory
	defer func() { j.note("%s %.200s: %d %.160q", r.Method, r.URL, recorder.Code, recorder.Body) }()
	next.ServeHTTP(w, r)
}
