package faultproxy

import (
	"bytes"
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
)

// Answer gives a fixed reply. headers are names and values in turn.
func Answer(status int, body string, headers ...string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		if strings.HasPrefix(body, "<") {
			w.Header().Set("Content-Type", "text/html")
		}
		for i := 0; i+1 < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// NeutronError gives one of Neutron's typed errors.
func NeutronError(status int, kind, message string) Fault {
	return Answer(status, `{"NeutronError": {"type": "`+kind+`", "message": "`+message+`", "detail": ""}}`)
}

// Reset drops the connection before the server sees the request.
func Reset(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// Hang never answers.
func Hang(w http.ResponseWriter, r *http.Request, next http.Handler) {
	<-r.Context().Done()
	Reset(w, r, next)
}

// AfterCommit lets the server do the work, and then gives the fault in place of its reply.
func AfterCommit(fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r.WithContext(context.WithoutCancel(r.Context())))
		fault(w, r, next)
	}
}

// CommitLate gives the fault at once, and lets the server do the work after a delay.
func CommitLate(delay time.Duration, fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		late := r.Clone(context.Background())
		time.AfterFunc(delay, func() { next.ServeHTTP(httptest.NewRecorder(), late) })
		fault(w, r, next)
	}
}

// CutShort sends half of the real reply.
func CutShort(w http.ResponseWriter, r *http.Request, next http.Handler) {
	Rewrite(func(body []byte) []byte { return body[:len(body)/2] })(w, r, next)
}

// Before acts ahead of the server, and may change the request.
func Before(act func(*http.Request)) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		act(r)
		next.ServeHTTP(w, r)
	}
}

// After acts once the server has answered.
func After(act func()) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r)
		act()
	}
}

// Delay holds each request back.
func Delay(delay time.Duration) Fault { return Before(func(*http.Request) { time.Sleep(delay) }) }

// Replace swaps a text in the real reply for another.
func Replace(text, other string) Fault {
	return Rewrite(func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(text), []byte(other)) })
}

// Rewrite edits the body of the real reply.
func Rewrite(edit func([]byte) []byte) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		recorder := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		next.ServeHTTP(recorder, r)
		Replay(w, recorder, edit(recorder.Body.Bytes()))
	}
}

// Replay sends a recorded reply with the given body.
func Replay(w http.ResponseWriter, recorder *httptest.ResponseRecorder, body []byte) {
	maps.Copy(w.Header(), recorder.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(recorder.Code)
	_, _ = w.Write(body)
}

// EmptyNeutron answers as if nothing existed: empty listings, and a typed 404 for each object.
// Its extensions are the server's, as they do not come from the database.
func EmptyNeutron(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.URL.Path != "/v2.0/extensions" {
		next = emptyNeutron()
	}
	next.ServeHTTP(w, r)
}

var emptyNeutron = sync.OnceValue(fakecloud.Empty)

// AtRandom gives one of the faults to a percentage of the requests.
func AtRandom(seed uint64, percent int, faults ...Fault) Fault {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // seeded on purpose
	return ByTurn(func(int) Fault {
		if random.IntN(100) >= percent {
			return nil
		}
		return faults[random.IntN(len(faults))]
	})
}

// ByTurn applies the fault that choose returns, and none for nil. It asks about one request at a time,
// counting from 1.
func ByTurn(choose func(turn int) Fault) Fault {
	var mu sync.Mutex
	turn := 0
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		mu.Lock()
		turn++
		fault := choose(turn)
		mu.Unlock()
		if fault != nil {
			fault(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}
