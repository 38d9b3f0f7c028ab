// Package config reads reverify.yaml.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"github.com/reverify-dev/reverify/build/internal/disk"
)

// Name is the configuration file's name, at the top of a project.
const Name = "reverify.yaml"

const maxBytes = 1 << 20

// Config is a project's settings. Every key is optional.
type Config struct {
	Title         string             `yaml:"title"`
	Description   string             `yaml:"description"`
	Language      string             `yaml:"language"`
	BaseURL       string             `yaml:"base_url"`
	RepositoryURL string             `yaml:"repository_url"`
	Branch        string             `yaml:"branch"`
	Output        string             `yaml:"output"`
	StaticDir     string             `yaml:"static_dir"`
	HistoryProofs bool               `yaml:"history_proofs"`
	Profiles      map[string]Profile `yaml:"profiles"`
}

// validator is a value with rules beyond its type. Load reports a broken rule
// at the value's line.
type validator interface{ validate() error }

// Load reads the project's configuration. With no file it gives the defaults.
func Load(root string) (Config, error) {
	data, err := disk.Read(filepath.Join(root, Name), maxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, err
	}
	return Parse(data)
}

// Parse reads a configuration, and names every fault with its line.
func Parse(data []byte) (Config, error) {
	config := Config{Language: "en", Branch: "main", Output: "public", StaticDir: "static"}
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return config, fmt.Errorf("%s: the file is not UTF-8 text; save it as UTF-8", Name)
	}
	if err := checkIndentation(data); err != nil {
		return config, err
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return config, nil
	} else if err != nil {
		return config, placed(err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return config, fmt.Errorf("%s:%d: a second YAML document starts here; keep one", Name, max(second.Line, 1))
	}
	top := document.Content[0]
	if err := errors.Join(inspect(top, reflect.TypeFor[Config](), "")...); err != nil {
		return config, err
	}
	if err := top.Decode(&config); err != nil {
		return config, placed(err)
	}
	return config, config.check(top)
}

// checkIndentation names two faults that cannot be seen, and that YAML's own messages do not name.
func checkIndentation(data []byte) error {
	number := 0
	for line := range strings.Lines(string(data)) {
		number++
		code, _, _ := strings.Cut(line, "#")
		key, value, _ := strings.Cut(code, ":")
		switch {
		case strings.HasPrefix(code, "\t") && strings.TrimSpace(code) != "":
			return fmt.Errorf("%s:%d: the line is indented with a tab; YAML needs spaces", Name, number)
		case strings.HasPrefix(strings.TrimLeft(key, " "), "\u00a0"), strings.HasPrefix(value, "\u00a0"):
			return fmt.Errorf("%s:%d: the line has a no-break space where YAML needs a plain one; type it again", Name, number)
		}
	}
	return nil
}

var yamlLine = regexp.MustCompile(`(?:yaml: )?(?:unmarshal errors:\s*)?line (\d+): `)

// placed puts yaml's "line 3:" into the form that editors follow.
func placed(err error) error {
	if text := yamlLine.ReplaceAllString(err.Error(), Name+":$1: "); text != err.Error() {
		return errors.New(text)
	}
	return fmt.Errorf("%s: %w", Name, err)
}

func (c Config) check(top *yaml.Node) error {
	var faults []error
	for i := 0; i+1 < len(top.Content); i += 2 {
		key, value := top.Content[i], top.Content[i+1].Value
		var err error
		switch key.Value {
		case "base_url":
			err = CheckBaseURL(c.BaseURL)
		case "repository_url":
			if c.RepositoryURL != "" && !isWebURL(c.RepositoryURL) {
				err = fmt.Errorf("%q is not an http or https URL", value)
			}
		case "output", "static_dir":
			if top.Content[i+1].Tag != "!!null" && (!filepath.IsLocal(value) || filepath.Clean(value) == ".") {
				err = fmt.Errorf("%q must be a folder inside the project", value)
			}
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s:%d: %s: %w", Name, key.Line, key.Value, err))
		}
	}
	return errors.Join(faults...)
}

// CheckBaseURL accepts a site's address, or only its path.
func CheckBaseURL(address string) error {
	isPath := strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//")
	if address == "" || (isPath || isWebURL(address)) && !strings.ContainsAny(address, "?#\"<>\\ \t\r\n") {
		return nil
	}
	return fmt.Errorf("%q is neither a URL such as https://example.com/project/ nor a path such as /project/", address)
}

func isWebURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
