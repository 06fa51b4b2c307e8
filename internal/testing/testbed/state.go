package testbed

import (
	"encoding/json"
)

// State has each managed instance's attributes by address.
func (w *Workspace) State() map[string]Object {
	w.t.Helper()
	var file Object
	if text := w.Read("terraform.tfstate"); text != "" {
		Must(w.t, json.Unmarshal([]byte(text), &file))
	}
	state := map[string]Object{}
	for _, resource := range file.List("resources") {
		for _, instance := range resource.List("instances") {
			address := resource.Text("type") + "." + resource.Text("name")
			if key := instance["index_key"]; key != nil {
				data, _ := json.Marshal(key)
				address += "[" + string(data) + "]"
			}
			if resource["module"] != nil {
				address = resource.Text("module") + "." + address
			}
			if resource["mode"] == "managed" {
				state[address], _ = instance["attributes"].(map[string]any)
			}
		}
	}
	return state
}

// IDs has each managed instance's ID by address.
func (w *Workspace) IDs() map[string]string {
	w.t.Helper()
	ids := map[string]string{}
	for address, attributes := range w.State() {
		ids[address] = attributes.ID()
	}
	return ids
}

// Output is an output's value, as [Object.Text] gives it.
func (w *Workspace) Output(name string) string {
	w.t.Helper()
	var file Object
	Must(w.t, json.Unmarshal([]byte(w.Read("terraform.tfstate")), &file))
	return file.Text("outputs." + name + ".value")
}

// EncryptedState has OpenTofu encrypt the state with the variable that PassphraseOption sets.
const (
	PassphraseOption = `passphrase=it's "sixteen" $letters or more`
	EncryptedState   = `
		variable "passphrase" {}
		terraform {
		  encryption {
		    key_provider "pbkdf2" "key" {
		      passphrase    = var.passphrase
		      iterations    = 200000
		      hash_function = "sha256" # the quickest that OpenTofu takes
		    }
		    method "aes_gcm" "aes" { keys = key_provider.pbkdf2.key }
		    state { method = method.aes_gcm.aes }
		  }
		}
`
)
