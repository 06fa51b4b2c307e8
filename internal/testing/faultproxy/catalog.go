package faultproxy

import (
	"encoding/json"
	"net/http"
)

// Unlist drops a region from Keystone's catalog.
func (p *Proxy) Unlist(region string) { p.relist(region, "") }

// Refuse lists a region at an address that refuses connections.
func (p *Proxy) Refuse(region string) { p.relist(region, p.refusing) }

// Misroute has a region's endpoint serve another region's database.
func (p *Proxy) Misroute(region, other string) {
	p.Add(Rule{Region: region, Fault: func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		p.upstream.Neutron[other].ServeHTTP(w, r)
	}})
}

func (p *Proxy) relist(region, url string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.catalog[region] = url
}

type service struct {
	Type      string              `json:"type"`
	Name      string              `json:"name"`
	Endpoints []map[string]string `json:"endpoints"`
}

// serveKeystone points the catalog's network endpoints at the proxy.
func (p *Proxy) serveKeystone(w http.ResponseWriter, r *http.Request) {
	Rewrite(func(body []byte) []byte {
		var answer map[string]map[string]json.RawMessage
		var services []service
		if json.Unmarshal(body, &answer) != nil || json.Unmarshal(answer["token"]["catalog"], &services) != nil {
			return body
		}
		for i, s := range services {
			if s.Type == "network" {
				services[i].Endpoints = p.proxied(s.Endpoints)
			}
		}
		answer["token"]["catalog"], _ = json.Marshal(services)
		body, _ = json.Marshal(answer)
		return body
	})(w, r, p.upstream.Keystone)
}

func (p *Proxy) proxied(endpoints []map[string]string) []map[string]string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var listed []map[string]string
	for _, endpoint := range endpoints {
		url, replaced := p.catalog[endpoint["region_id"]]
		if !replaced {
			url = p.URL + "/neutron/" + endpoint["region_id"]
		}
		if endpoint["url"] = url; url != "" {
			listed = append(listed, endpoint)
		}
	}
	return listed
}
