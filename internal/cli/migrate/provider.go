package migrate

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/workdir"
)

// Peers are in the order of preference for the default provider block.
var Peers = []string{"openstack", "ovh"}

// credentialNames has each argument of a peer's provider block that Holdfast has too, with its name here if that differs.
var credentialNames = map[string]map[string]string{
	"openstack": {
		"cloud": "", "auth_url": "", "user_name": "username", "user_id": "", "password": "", "token": "", "tenant_id": "project_id",
		"tenant_name": "project_name", "application_credential_id": "", "application_credential_name": "", "application_credential_secret": "",
		"user_domain_name": "", "user_domain_id": "", "project_domain_name": "", "project_domain_id": "", "domain_name": "user_domain_name",
		"domain_id": "user_domain_id", "insecure": "", "cacert_file": "cacert", "cert": "", "key": "", "endpoint_type": "interface",
	},
	"ovh": {"endpoint": "", "application_key": "", "application_secret": "", "consumer_key": "", "client_id": "", "client_secret": "", "access_token": ""},
}

func ownProvider(reference string) string {
	_, alias, _ := strings.Cut(reference, ".")
	return strings.TrimSuffix("holdfast."+alias, ".")
}

// translate adds the provider block that signs in as the peer's does.
func translate(into hclgen.File, peer string, body *hclwrite.Body, project string) {
	own := into.Block("provider", "holdfast")
	var credentials []hclgen.Member
	for _, argument := range members(body, nil) {
		if name, known := credentialNames[peer][argument.Name]; known {
			credentials = append(credentials, hclgen.Member{Name: cmp.Or(name, argument.Name), Expression: argument.Expression})
		} else if slices.Contains([]string{"alias", "for_each", "region"}, argument.Name) {
			hclgen.Set(own, argument.Name, argument.Expression)
		}
		if suffix, both := strings.CutPrefix(argument.Name, "domain_"); both {
			credentials = append(credentials, hclgen.Member{Name: "project_domain_" + suffix, Expression: argument.Expression})
		}
	}
	if project != "" && peer == "ovh" {
		credentials = append(credentials, hclgen.Member{Name: "project_id", Expression: hclgen.Quote(project)})
	}
	var lines strings.Builder
	for _, credential := range credentials {
		lines.WriteString(credential.Name + " = " + credential.Expression + "\n")
	}
	if len(credentials) > 0 {
		hclgen.Set(own, peer, "{\n"+lines.String()+"}")
	}
}

// PeerProvider is the module's default block of either peer as a block for Holdfast, if there is one.
func PeerProvider(root workdir.Module) *hclsyntax.Block {
	for _, peer := range Peers {
		if block := root.DefaultProvider(peer); block != nil {
			file := root[slices.IndexFunc(root, func(f workdir.File) bool { return f.Name == block.Range().Filename })]
			original, problems := hclwrite.ParseConfig(append(slices.Clone(block.Range().SliceBytes(file.Source)), '\n'), file.Name, hcl.InitialPos)
			if problems.HasErrors() {
				return nil
			}
			own := hclgen.File{File: hclwrite.NewEmptyFile()}
			translate(own, peer, original.Body().Blocks()[0].Body(), "")
			if parsed, err := workdir.Parse(file.Name, own.Formatted()); err == nil {
				return parsed.Body.Blocks[0]
			}
		}
	}
	return nil
}

var peerReference = regexp.MustCompile(`\b(?:openstack|ovh)(\.[\w-]+)?\b`)

// provide names Holdfast wherever the module names a peer. The peer stays: the CLI needs it until the
// move is applied, and other resources may need it for good.
func (mod *module) provide(files []*hclwrite.File) hclgen.File {
	own := hclgen.NewFile("Written by `holdfast migrate`, and yours to edit.")
	if mod.files.Requirements() == nil {
		own.Require()
	}
	aliases := map[string]bool{}
	for _, block := range mod.files.Blocks("provider", "holdfast") {
		aliases[workdir.Literal(block, "alias")] = true
	}
	for _, peer := range Peers {
		for i, file := range files {
			for _, block := range file.Body().Blocks() {
				alias := strings.Trim(text(block.Body(), "alias"), `"`)
				if block.Type() == "provider" && slices.Equal(block.Labels(), []string{peer}) && !aliases[alias] {
					name := filepath.Join(mod.folder, ProviderFile)
					aliases[alias], mod.Models[name] = true, append(mod.Models[name], mod.files[i].Name)
					translate(own, peer, block.Body(), mod.ovhProject())
				}
			}
		}
	}
	if project := mod.ovhProject(); !aliases[""] && project != "" && mod.folder == "." {
		translate(own, "ovh", hclwrite.NewEmptyFile().Body(), project)
	}
	for _, file := range files {
		for _, block := range file.Body().Blocks() {
			mod.passOn(block)
		}
	}
	return own
}

// passOn adds Holdfast to a module's requirements, and to the providers that it hands to a local module.
func (mod *module) passOn(block *hclwrite.Block) {
	if required := block.Body().FirstMatchingBlock("required_providers", nil); required != nil && required.Body().GetAttribute("holdfast") == nil {
		entry := hclgen.Source
		for _, peer := range Peers {
			if aliases := member(text(required.Body(), peer), "configuration_aliases"); strings.HasPrefix(aliases, "[") {
				entry = strings.Replace(hclgen.Source, " }", ", configuration_aliases = "+peerReference.ReplaceAllString(aliases, "holdfast$1")+" }", 1)
			}
		}
		hclgen.Set(required.Body(), "holdfast", entry)
	}
	handed := text(block.Body(), "providers")
	if block.Type() != "module" || handed == "" || strings.Contains(handed, "holdfast") || !isLocal(strings.Trim(text(block.Body(), "source"), `"`)) {
		return
	}
	entries := regexp.MustCompile(`[\w.-]+\s*=\s*[^,\s}]+`).FindAllString(handed, -1)
	for _, entry := range entries {
		if peerReference.MatchString(entry) {
			entries = append(entries, peerReference.ReplaceAllString(entry, "holdfast$1"))
		}
	}
	hclgen.Set(block.Body(), "providers", "{\n"+strings.Join(entries, "\n")+"\n}")
}

// ovhProject is the project that the OVH provider's resources name one by one, and Holdfast in its block.
func (m *migration) ovhProject() (project string) {
	for _, instance := range m.state {
		if named := stateOf(instance).Project; strings.HasPrefix(instance.Type, "ovh_cloud_") && named != "" {
			if project = cmp.Or(project, named); named != project {
				m.note("The state has several OVHcloud projects. Give the resources of %s a holdfast provider block of their own.", named)
			}
		}
	}
	return project
}
