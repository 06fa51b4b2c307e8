package guard

import (
	"encoding/json"
	"flag"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-holdfast/internal/testing/peertests"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

var theirTests = flag.String("their-tests", "",
	"which of the OpenStack provider's acceptance tests run: `cover` for enough to use each type, or a pattern for their names")

// unserved matches the types whose service, or extension of Neutron, the stack lacks.
var unserved = regexp.MustCompile(`openstack_(containerinfra|db|dns|orchestration|workflow|fw|vpnaas|bgpvpn|networking_bgp|taas)_`)

// The provider's own acceptance configurations give the same plans and attributes under the guard, and each destroys.
// Some change what all projects see, such as the catalog, so no other test should use the stack meanwhile.
func TestTheirAcceptanceTests(t *testing.T) {
	if *theirTests == "" || !Real() {
		t.Skip("It takes long, and needs the real services: run `make test-guard-theirs`.")
	}
	tests := servedTests(t)
	progress := &coverage{tried: map[string]bool{}, compared: map[string]bool{}, covered: map[string]bool{}}
	if *theirTests != "cover" {
		chosen := regexp.MustCompile(*theirTests)
		progress.run(t, slices.DeleteFunc(tests, func(test peertests.Test) bool { return !chosen.MatchString(test.Name) }))
	} else {
		for chosen := progress.next(tests); len(chosen) > 0; chosen = progress.next(tests) {
			progress.run(t, chosen)
		}
		for _, name := range progress.lacking(tests...) {
			t.Errorf("No test of %s passes without the guard.", name)
		}
	}
	t.Logf("Compared %d of the %d tests that were tried, with %d types.", len(progress.compared), len(progress.tried), len(progress.covered))
}

func servedTests(t *testing.T) []peertests.Test {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), filepath.Join(Root(), "scripts", "peers.sh"), "source").Output()
	Must(t, err)
	suite, err := peertests.Read(filepath.Join(strings.TrimSpace(string(folder)), "openstack"))
	Must(t, err)
	served := slices.DeleteFunc(slices.Clone(suite.Tests), func(test peertests.Test) bool {
		config := strings.Join(test.Steps, "\n")
		sendsGlanceOut := strings.Contains(config, "web_download")
		misleadsOthers := strings.Contains(test.Name, "EndpointCheck") // it lists a Manila in the catalog that the stack lacks
		return unserved.MatchString(config) || sendsGlanceOut || misleadsOthers
	})
	t.Logf("Of %d tests, %d are for the stack's services. Unreadable: %v.", len(suite.Tests), len(served), suite.Unreadable)
	return served
}

// coverage has the names of tests, and of the types that they have covered.
type coverage struct {
	mu                       sync.Mutex
	tried, compared, covered map[string]bool
}

func (c *coverage) lacking(tests ...peertests.Test) []string {
	lacking := map[string]bool{}
	for _, test := range tests {
		for _, name := range test.Types() {
			lacking[name] = true
		}
	}
	maps.DeleteFunc(lacking, func(name string, _ bool) bool { return c.covered[name] })
	return slices.Sorted(maps.Keys(lacking))
}

// next chooses untried tests for the types that are not covered yet, with the most such types for their cost first.
func (c *coverage) next(tests []peertests.Test) (chosen []peertests.Test) {
	const costOfAProject = 6 // in blocks
	hoped := &coverage{covered: maps.Clone(c.covered)}
	for {
		var best peertests.Test
		bestGain := 0.0
		for _, test := range tests {
			gain := float64(len(hoped.lacking(test))) / float64(costOfAProject+test.Blocks())
			if gain > bestGain && !c.tried[test.Name] {
				best, bestGain = test, gain
			}
		}
		if bestGain == 0 {
			return chosen
		}
		chosen = append(chosen, best)
		for _, name := range best.Types() {
			hoped.covered[name] = true
		}
	}
}

// run keeps the admins apart: they see every project's objects, and those of one service use the same names.
func (c *coverage) run(t *testing.T, tests []peertests.Test) {
	var members []peertests.Test
	admins := map[string][]peertests.Test{}
	for _, test := range tests {
		c.tried[test.Name] = true
		if needsAdmin(test) {
			admins[queueOf(test)] = append(admins[queueOf(test)], test)
		} else {
			members = append(members, test)
		}
	}
	t.Run("admin", func(t *testing.T) {
		for queue, tests := range admins {
			t.Run(queue, func(t *testing.T) {
				t.Parallel()
				for _, test := range tests {
					t.Run(test.Name, func(t *testing.T) { c.compare(t, test) })
				}
			})
		}
	})
	t.Run("member", func(t *testing.T) {
		for _, test := range members {
			t.Run(test.Name, func(t *testing.T) {
				t.Parallel()
				c.compare(t, test)
			})
		}
	})
}

var aboutCatalog = regexp.MustCompile(`identity_(service|endpoint|auth_scope)`)

// queueOf is the same for tests that would get in each other's way.
func queueOf(test peertests.Test) string {
	if slices.ContainsFunc(test.Types(), aboutCatalog.MatchString) {
		return "catalog"
	}
	return strings.TrimPrefix(test.Name, "OpenStack")[:2] // its name starts with its service's
}

func needsAdmin(test peertests.Test) bool { return slices.Contains(test.Needs, "AdminOnly") }

func (c *coverage) compare(t *testing.T, test peertests.Test) {
	test = withOwnNames(test)
	defer provide(t, test)()
	plain := theirProject(t, test)
	want, failed := plain.play(plain.Workspace.Apply)
	if failed != nil {
		t.Skipf("It fails without the guard: %.600s", failed.Errors)
	}
	c.mu.Lock()
	c.compared[test.Name] = true
	for _, name := range test.Types() {
		c.covered[name] = true
	}
	c.mu.Unlock()

	withGuard := theirProject(t, test)
	got, failed := withGuard.play(withGuard.Apply)
	if failed != nil {
		t.Fatalf("It fails only under the guard: %s", failed)
	}
	Equal(t, "the applies under the guard", got, want)
	t.Log("It is the same under the guard, with", test.Types())
}

// applied is what one apply planned and said, and the state after it.
type applied struct {
	Actions    map[string]string
	Warnings   []string
	Attributes map[string]any
}

// play applies each step, then the last one again, and destroys. It also gives the first run that failed.
func (p project) play(apply func(flags ...string) *Result) (applies []applied, failed *Result) {
	note := func(result *Result) {
		if result.Exit != 0 && failed == nil {
			failed = result
		}
		warnings := slices.Sorted(strings.Lines(withoutChance(result.Warnings)))
		applies = append(applies, applied{result.Actions, warnings, p.attributes()})
	}
	for _, config := range append(p.steps, p.steps[len(p.steps)-1]) {
		if failed == nil {
			p.Configure(config)
			note(apply())
		}
	}
	note(apply("-destroy"))
	return applies, failed
}

// attributes are those of the state's resources and data sources.
func (p project) attributes() map[string]any {
	var state Object
	if text := p.Read("terraform.tfstate"); text != "" {
		Must(p.t, json.Unmarshal([]byte(withoutChance(strings.ReplaceAll(text, p.Dir, "DIR"))), &state))
	}
	all := map[string]any{}
	for _, resource := range state.List("resources") {
		for _, instance := range resource.List("instances") {
			address := []string{resource.Text("mode"), resource.Text("type"), resource.Text("name"), instance.Text("index_key")}
			all[strings.Join(address, " ")] = inOrder(instance["attributes"])
		}
	}
	return all
}

var (
	// chanceText matches what differs between any two runs: IDs, hashes, times, the proxy's port, and the addresses that a cloud picks.
	chanceText = regexp.MustCompile(strings.Join([]string{
		`\b[0-9a-f]{40}\b`, `temp_url_expires=\d+`, `[0-9a-f]{8}([-_]?[0-9a-f]{4}){3}[-_]?[0-9a-f]{12}`, `\btx[0-9a-f-]+`, `"\d{7,10}(\.\d+)?"`,
		`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?`, `\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d`,
		`127\.0\.0\.1:\d+`, `fa:16:3e(:[0-9a-f]{2}){3}`, `(\d+\.){3}\d+"`, `host(-\d+){4}`,
	}, "|"))
	unquoted = regexp.MustCompile(`[^"]+`)
	// chanceAttribute matches the attributes whose whole value is made up by the cloud.
	// The revision is one higher under the guard, which takes the mark of a create off with an update.
	chanceAttribute = regexp.MustCompile(
		`"(private_key|public_key|fingerprint|secret|token_id|segmentation_id|revision_number)": ?("[^"]+"|\d+)|"(id)": ?"\d+"`)
)

func withoutChance(text string) string {
	hide := func(found string) string { return unquoted.ReplaceAllString(found, "?") }
	return chanceAttribute.ReplaceAllString(chanceText.ReplaceAllStringFunc(text, hide), `"$1$3": "?"`)
}

// inOrder sorts each list, since a set is stored in the order of its IDs.
func inOrder(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			inOrder(inner)
		}
	case []any:
		for _, inner := range value {
			inOrder(inner)
		}
		slices.SortFunc(value, func(a, b any) int { return strings.Compare(Object{"": a}.Text(""), Object{"": b}.Text("")) })
	}
	return value
}
