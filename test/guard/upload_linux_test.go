package guard

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const megabyte = 1 << 20

var uploadSize = flag.Int64("upload", 128, "the size of the uploaded image, in MB")

// withImage has an image to upload. Its bytes go to take, past the fault proxy, which would hold them all in memory.
func withImage(t *testing.T, size int64, take func(g guarded, image io.Reader)) guarded {
	t.Helper()
	c := ownCloud(t)
	g := install(t, c, `
		resource "openstack_images_image_v2" "i" {
		  name             = "large"
		  local_file_path  = "disk.img"
		  container_format = "bare"
		  disk_format      = "raw"
		  verify_checksum  = false
		}`, openStack)
	g.Write("disk.img", "")
	Must(t, os.Truncate(filepath.Join(g.Dir, "disk.img"), size))
	front := http.NewServeMux()
	front.Handle("/", c.Proxy)
	front.HandleFunc("PUT /glance/{region}/v2/images/{id}/file", func(w http.ResponseWriter, r *http.Request) {
		take(g, r.Body)
		w.Header().Set("X-Openstack-Request-Id", "req-upload")
		w.WriteHeader(http.StatusNoContent)
	})
	server := httptest.NewServer(front)
	t.Cleanup(server.Close)
	c.URL = server.URL
	return g
}

// peakMemory is the most that the guard's own process has held so far, in bytes.
func (g guarded) peakMemory() int64 {
	for _, process := range g.processes() {
		arguments, _ := os.ReadFile(process + "/cmdline") // it may have ended since
		status, _ := os.ReadFile(process + "/status")
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		var kilobytes int64
		if _, err := fmt.Sscan(peak, &kilobytes); err == nil && strings.HasPrefix(string(arguments), Binary()+"\x00guard") {
			return kilobytes << 10
		}
	}
	return 0
}

func TestAnUploadStreams(t *testing.T) {
	var before, after, taken atomic.Int64
	size := *uploadSize * megabyte
	g := withImage(t, size, func(g guarded, image io.Reader) {
		count, _ := io.Copy(io.Discard, image)
		taken.Store(count)
		after.Store(g.peakMemory())
	}).with("GOGC=100") // Go's default, which users get
	g.Cloud.Add(faultproxy.Rule{Pattern: "POST .*/images$", Fault: faultproxy.Before(func(*http.Request) { before.Store(g.peakMemory()) })})
	g.Apply().OK()
	t.Logf("The guard's peak was %d MB before the upload of %d MB, and %d MB after it.", before.Load()/megabyte, *uploadSize, after.Load()/megabyte)
	Equal(t, "bytes uploaded", taken.Load(), size)
	Equal(t, "whether the guard was seen", before.Load() > 0 && after.Load() > 0, true)
	Equal(t, "whether it stayed small", after.Load()-before.Load() < 64*megabyte, true)
}

// A write's limit is eight times the outage timeout.
func TestAnUploadThatMovesOutlastsTheLimitOfAWrite(t *testing.T) {
	const steps, pause = 100, 180 * time.Millisecond
	var taken atomic.Int64
	g := withImage(t, steps*megabyte, func(_ guarded, image io.Reader) {
		for range steps {
			count, _ := io.CopyN(io.Discard, image, megabyte)
			taken.Add(count)
			time.Sleep(pause)
		}
	})
	g.with("HOLDFAST_OUTAGE_TIMEOUT=2s").Apply().OK()
	Equal(t, "bytes uploaded", taken.Load(), steps*megabyte)
}

func TestAnUploadToASilentGlanceEnds(t *testing.T) {
	ended := make(chan struct{})
	defer close(ended)
	g := withImage(t, 64*megabyte, func(g guarded, _ io.Reader) {
		g.Cloud.Add(faultproxy.Rule{Service: fakecloud.Glance, Fault: faultproxy.Hang})
		<-ended
	})
	g.Apply().Fails("does not answer in time")
	Equal(t, "images in the state", len(g.IDs()), 1)
}
