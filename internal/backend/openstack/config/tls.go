package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func newTLS(s Settings) (*tls.Config, error) {
	says := func(key string, words ...string) bool { return slices.Contains(words, strings.ToLower(s[key])) }
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		InsecureSkipVerify: says("insecure", "true", "yes", "on", "1") || says("verify", "false", "no", "off", "0"), //nolint:gosec // the user's choice
	}
	if s["cacert"] != "" {
		authorities, err := pem("cacert", s["cacert"])
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, errors.New("cacert holds no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----")
		}
	}
	if s["cert"] != "" {
		certificate, certErr := pem("cert", s["cert"])
		key, keyErr := pem("key", cmp.Or(s["key"], s["cert"]))
		if err := cmp.Or(certErr, keyErr); err != nil {
			return nil, err
		}
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("cert and key are not a pair in PEM form: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// pem takes a path or the contents. Its error leaves the value out, which might be a mangled key.
func pem(key, value string) ([]byte, error) {
	if strings.Contains(value, "-----BEGIN") {
		return []byte(value), nil
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(value, "~/") {
		value = filepath.Join(home, value[2:])
	}
	data, err := os.ReadFile(value)
	if err != nil {
		return nil, fmt.Errorf("%s is neither PEM text nor a readable file: %w", key, errors.Unwrap(err))
	}
	return data, nil
}
