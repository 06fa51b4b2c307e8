// Package doctor checks what Holdfast needs in order to work: a CLI, its providers, credentials, and the
// cloud's services. It only reads, and none of its results holds a secret.
package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

// Account is what one provider block can reach.
type Account struct {
	// Block is the provider block's address, or empty for the environment alone.
	Block         string       `json:"block"`
	API           string       `json:"api"`
	Credentials   cloud.SignIn `json:"credentials,omitzero"`
	Project       string       `json:"project"`
	DefaultRegion string       `json:"default_region"`
	Regions       []Region     `json:"regions"`
	// Problem says why there is no sign-in.
	Problem string `json:"problem,omitempty"`
}

// Region is one region's services.
type Region struct {
	Name     string             `json:"name"`
	Services []Service          `json:"services"`
	Missing  []MissingExtension `json:"missing_extensions"`
}

// Service is one service in one region. With neither Answers nor a Problem, the region does not offer it.
type Service struct {
	Name    cloud.Service `json:"name"`
	Answers bool          `json:"answers"`
	Problem string        `json:"problem,omitempty"`
}

// MissingExtension is one that Neutron lacks, with the resources and arguments that cannot be used without it.
type MissingExtension struct {
	Name     cloud.Extension `json:"name"`
	NeededBy []string        `json:"needed_by"`
}

// Problem words an error with its next step, and nil as "".
func Problem(err error) string {
	if evidence, ok := errors.AsType[*cloud.Error](err); ok && err.Error() == evidence.Error() {
		return evidence.WithNextStep().Error()
	} else if err != nil {
		return err.Error()
	}
	return ""
}

// Check signs in, and asks every service of every region.
func Check(ctx context.Context, block string, session *view.Session) Account {
	account := Account{Block: block, API: session.Backend.Traits().Name, DefaultRegion: session.DefaultRegion, Regions: []Region{}}
	if backend, ok := session.Backend.(cloud.SignedIn); ok {
		account.Credentials = backend.SignIn()
	}
	var regions []*view.Region
	project, err := session.Backend.Project(ctx, session.DefaultRegion)
	if err == nil {
		account.Project = project
		regions, err = session.AllRegions(ctx)
	}
	if err == nil && len(regions) == 0 {
		err = errors.New("the cloud lists no region with a network service; ask its operator to add one to the project")
	}
	account.Problem = Problem(err)
	networks := sync.OnceValue(func() []view.Answer[[]cloud.Ref] { return session.Probe(ctx, regions) })
	for _, answer := range view.AskAll(regions, func(region *view.Region) (Region, error) {
		return checkRegion(ctx, region, func() error { return networks()[slices.Index(regions, region)].Err }), nil
	}) {
		account.Regions = append(account.Regions, answer.Value)
	}
	return account
}

// checkRegion asks the services at once, so that a silent region costs one wait.
func checkRegion(ctx context.Context, region *view.Region, probeNetwork func() error) Region {
	names := cloud.Where(cloud.Services, func(name cloud.Service) bool {
		_, known := region.Session.Backend.Service(name)
		return known
	})
	checked := Region{Name: region.Name, Services: make([]Service, len(names)), Missing: []MissingExtension{}}
	var all sync.WaitGroup
	for i, name := range names {
		all.Go(func() {
			var err error
			if name != cloud.ServiceNetwork {
				err = region.Service(name).Probe(ctx)
			} else if err = probeNetwork(); err == nil {
				checked.Missing, err = missingExtensions(ctx, region)
			}
			checked.Services[i] = Service{Name: name, Answers: err == nil}
			if optional := name != cloud.ServiceNetwork; !optional || !cloud.HasReason(err, cloud.ReasonNotInCatalog) && !cloud.Is(err, cloud.Unsupported) {
				checked.Services[i].Problem = Problem(err)
			}
		})
	}
	all.Wait()
	return checked
}

func missingExtensions(ctx context.Context, region *view.Region) ([]MissingExtension, error) {
	missing := []MissingExtension{}
	api, _ := region.Session.Backend.Service(cloud.ServiceNetwork)
	network, extensible := api.(interface {
		cloud.Extensible
		cloud.ArgumentsByExtension
	})
	if !extensible {
		return missing, nil
	}
	needs := network.ArgumentsByExtension()
	for _, entry := range resources.Kinds {
		extension := entry.Object(nil).Extension()
		needs[extension] = append(needs[extension], entry.TypeName())
	}
	for _, extension := range slices.Sorted(maps.Keys(needs)) {
		if err := network.Require(ctx, region.Name, extension); cloud.HasReason(err, cloud.ReasonMissingExtension) {
			missing = append(missing, MissingExtension{extension, slices.Compact(slices.Sorted(slices.Values(needs[extension])))})
		} else if err != nil {
			return missing, err
		}
	}
	return missing, nil
}

// Problems counts what is wrong. A missing service or extension is not.
func (a Account) Problems() (count int) {
	if a.Problem != "" {
		count++
	}
	for _, region := range a.Regions {
		count += len(cloud.Where(region.Services, func(service Service) bool { return service.Problem != "" }))
	}
	return count
}
