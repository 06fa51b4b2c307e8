VERSION ?= 0.3.0
# The CLI that the tests and the demo run: tofu, terraform, a version such as tofu@1.8.11, or a path.
CLI ?= tofu
# A pattern for the tests or benchmarks to run.
ONLY ?= .
# The real services to test on: zed (Neutron 21 with Open vSwitch) or current (Neutron 26 with OVN).
export STACK ?= zed
# The folder that `make mirror` adds this version to.
MIRROR ?= dist/mirror

# The stories often wait, so more of them than there are cores run at once. Vetting is the job of `make lint`.
TEST = GOGC=400 HOLDFAST_TEST_CLI=$$cli go test -vet=off -count=1 -timeout 60m -parallel 8 -run '$(ONLY)'
# The longest package comes first, so that the others run beside it.
UNIT = ./test/engine ./test/contract ./test/simulation ./internal/...
STORIES = ./test/guard ./test/commands ./test/e2e/... ./test/acceptance
FIND_CLI = cli=$$(scripts/tool.sh $(CLI)) &&

.PHONY: help build install uninstall snapshot mirror demo unit stories test test-race test-programs test-release test-guard test-guard-sweep test-guard-theirs test-guard-types test-guard-ovh test-peers testacc testacc-ovh simulate bench bench-guard lint docs

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 14

build: ## Build the provider, which is also the holdfast command
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o terraform-provider-holdfast .

install: build ## Install both for this user
	@scripts/install.sh ./terraform-provider-holdfast

uninstall: ## Remove what `make install` installed
	@scripts/install.sh --uninstall

snapshot: ## Build the release's archives and packages into dist/, unsigned
	VERSION=$(VERSION) $$(scripts/tool.sh goreleaser) release --snapshot --clean --skip=sign --timeout 60m

mirror: snapshot ## Write a provider mirror for every platform into the folder MIRROR
	scripts/mirror.sh "$(MIRROR)" dist/*.zip

demo: ## Show an outage under the guard, a failover and the return, on the fake cloud
	@echo "Building the provider and the fake cloud."
	@go build -o .tools/demo/terraform-provider-holdfast .
	@$(FIND_CLI) peers=$$(scripts/peers.sh) && go run ./internal/testing/demo -cli "$$cli" -provider .tools/demo -peers "$$peers"

# Of the CLI, these need only the version that `holdfast doctor` asks for.
unit: ## Run the in-process tests
	$(FIND_CLI) $(TEST) $(UNIT)

stories: ## Run the tests that drive the real CLI, on the fake cloud
	$(FIND_CLI) $(TEST) -p 2 -parallel 5 $(STORIES)

test: unit stories ## Run all tests on the fake cloud

test-race: ## Run `make unit` with the race detector, which needs a C compiler
	$(FIND_CLI) $(TEST) -race $(UNIT)

test-programs: ## Run the stories with Terragrunt and PostgreSQL
	$(FIND_CLI) $(TEST) -tags programs -run 'Terragrunt|Postgres' ./test/commands ./test/guard

test-release: snapshot ## Install and use the real archives and the .deb, which needs dpkg
	$(FIND_CLI) HOLDFAST_TEST_DIST="$(abspath dist)" $(TEST) -tags release -run Release ./test/e2e

# A Neutron here has one worker. With more stories at once it gets so slow that it counts as down.
testacc: ## Run the contract suite, the stories and the acceptance tests on the real services of STACK
	$(FIND_CLI) STACK_SERVICES=1 scripts/with-stack.sh env $(TEST) -parallel 3 -p 1 ./test/contract ./test/engine ./test/acceptance ./test/e2e

testacc-ovh: ## Run the acceptance test on your own OVHcloud project, which bills for it
	$(FIND_CLI) HOLDFAST_TEST_REAL_OVH=1 $(TEST) -v -run TestOVH ./test/acceptance

test-guard: ## Run the guard's stories on the real services
	$(FIND_CLI) STACK_SERVICES=1 scripts/with-stack.sh env $(TEST) -parallel 3 ./test/guard

test-guard-sweep: ## Fail each request of a guarded plan in turn, in each way, on the fake cloud
	$(FIND_CLI) $(TEST) -v -run 'TestSweep/$(ONLY)' ./test/guard -sweep=-1

test-guard-theirs: ## Run the OpenStack provider's acceptance configurations with and without the guard: some for each type, or ONLY=pattern
	$(FIND_CLI) STACK_SERVICES=1 scripts/with-stack.sh env $(TEST) -v -timeout 0 -run TestTheirAcceptance ./test/guard -their-tests='$(if $(filter file,$(origin ONLY)),cover,$(ONLY))'

test-guard-types: ## Read every type of the OpenStack provider in an outage, and restart an idle provider
	$(FIND_CLI) $(TEST) -tags peers -run 'TestEveryOpenStackType|TestAnIdleBlock' ./test/guard

test-guard-ovh: ## Guard the real OVH provider on the stand-in; its binary is in the folder PEERS
	$(FIND_CLI) HOLDFAST_TEST_PEERS="$(abspath $(PEERS))" $(TEST) -tags ovh -run OVH ./test/guard

test-peers: ## Move in from the openstack command and the official providers, whose binaries are in the folder PEERS
	$(FIND_CLI) scripts/with-stack.sh env HOLDFAST_TEST_PEERS="$(abspath $(PEERS))" $(TEST) -tags peers -run Peer ./test/e2e

simulate: ## Run 10,000 random histories through our resources, and 10,000 through the guard
	go test -count=1 -timeout 120m ./test/simulation -histories=10000

bench: ## Time Holdfast against the OpenStack provider, whose binary is PEER
	$(FIND_CLI) scripts/with-stack.sh env HOLDFAST_TEST_CLI=$$cli HOLDFAST_BENCH_PEER="$(abspath $(PEER))" \
		go test -count=1 -timeout 120m -run '^$$' -bench '$(ONLY)' -benchtime 1x ./test/bench

bench-guard: ## Time a plan, an apply and a destroy with and without the guard
	$(FIND_CLI) STACK_SERVICES=1 scripts/with-stack.sh env HOLDFAST_TEST_CLI=$$cli go test -count=1 -timeout 60m -run '^$$' -bench 'Guard/$(ONLY)' -benchtime 3x ./test/guard

lint: ## Check types, style, the architecture and the workflows
	go build ./... && go vet -tags peers,ovh,programs,release ./...
	$$(scripts/tool.sh golangci-lint) run
	$$(scripts/tool.sh actionlint) .github/workflows/*.yml examples/guides/ci/github-actions.yml
	$(FIND_CLI) $$cli fmt -check -diff -recursive examples

docs: ## Generate docs/ from templates/, examples/ and the schema
	scripts/docs.sh
