package catalogtest

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

// unquoted is YAML text that is written as it is.
type unquoted string

var statuses = map[byte]string{'P': "passing", 'F': "failing", 'U': "untested", 'N': "not-applicable"}

// record writes a record with what its stages need, and then spoils it as told.
func (r *Repo) record(s step) {
	s.Stages, s.Recipe, s.Agent, s.At = cmp.Or(s.Stages, "PPU"), cmp.Or(s.Recipe, "summarize-log"), cmp.Or(s.Agent, "codex"), cmp.Or(s.At, "base")
	record := r.validRecord(s)
	for _, field := range slices.Sorted(maps.Keys(s.Set)) {
		put(record, field, s.Set[field])
	}
	for field, text := range s.Raw {
		put(record, field, unquoted(text))
	}
	for _, field := range s.Unset {
		parent, key := locate(record, field)
		delete(parent.(object), key)
	}
	r.Write(cmp.Or(s.Path, "verification/"+s.Recipe+"/"+s.ID+".yml"), []byte(strings.Join(toYAML(record, ""), "\n")+"\n"))
}

func when(wanted bool, value any) any {
	if wanted {
		return value
	}
	return nil
}

func (r *Repo) validRecord(s step) object {
	observed := func(i int) bool { return s.Stages[i] == 'P' || s.Stages[i] == 'F' }
	executed, reviewed := observed(1), observed(2)
	ran := observed(0) || executed || reviewed
	evidence := object{}
	for slot, wanted := range map[string]bool{
		"command_log": ran, "stdout": ran, "stderr": ran, "installation_artifact": s.Stages[0] == 'P',
		"input_file": executed, "output_file": executed, "outcome_review": reviewed,
	} {
		file, content := "verification/artifacts/"+s.ID+"/"+slot+".txt", []byte(slot+" of "+s.ID+"\n")
		if evidence[slot] = when(wanted, object{"path": file, "sha256": sum(content)}); wanted {
			r.Write(file, content)
		}
	}
	criteria := []any{}
	if reviewed {
		criteria = append(criteria, object{
			"id": "cites-evidence", "description": "Every claim cites the input.", "status": statuses[s.Stages[2]], "evidence": []any{"outcome_review"},
		})
	}
	tested := r.snapshots[s.At][s.Recipe]
	return object{
		"schema_version": 2, "id": s.ID, "supersedes": nil,
		"recipe": s.Recipe, "recipe_version": tested.version, "recipe_content_sha256": tested.digest,
		"agent": s.Agent, "adapter_version": "1.0.0", "agent_version": when(executed, "1.4.0"),
		"fixture": "recipes/" + s.Recipe + "/examples/input.md",
		"command": when(ran, "run "+s.Recipe), "exit_code": when(ran, strings.Count(s.Stages[:1], "F")),
		"started_at": when(ran, "2026-02-01T10:00:00Z"), "finished_at": when(ran, "2026-02-01T10:05:00Z"),
		"environment":  object{"runner_image": "debian-12", "os": "linux", "node_version": "22.1.0", "pnpm_version": "none"},
		"source":       object{"repository_revision": r.commits[s.At], "workflow_run_url": nil, "runner": "local"},
		"installation": object{"status": statuses[s.Stages[0]]},
		"execution":    object{"status": statuses[s.Stages[1]]},
		"outcome":      object{"status": statuses[s.Stages[2]]},
		"evidence":     evidence, "criteria": criteria, "notes": []any{},
		"reviewer": when(reviewed, "Example Reviewer"), "reviewed_at": when(reviewed, "2026-02-02T09:00:00Z"),
	}
}

// locate gives the container and the last key of a path such as criteria.0.id.
func locate(container any, dotted string) (parent any, key string) {
	key, rest, deeper := strings.Cut(dotted, ".")
	if !deeper {
		return container, key
	}
	if index, err := strconv.Atoi(key); err == nil {
		return locate(container.([]any)[index], rest)
	}
	return locate(container.(object)[key], rest)
}

func put(record object, dotted string, value any) {
	parent, key := locate(record, dotted)
	if index, err := strconv.Atoi(key); err == nil {
		parent.([]any)[index] = value
	} else {
		parent.(object)[key] = value
	}
}

var (
	bareWord = regexp.MustCompile(`(?i)^[a-z][\w./-]*$`)
	keyword  = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// toYAML gives the lines of a mapping or a list, and none for anything else.
func toYAML(value any, indent string) (lines []string) {
	add := func(head string, item any) {
		switch nested := toYAML(item, indent+"  "); {
		case nested == nil:
			lines = append(lines, indent+head+" "+scalar(item))
		case head == "-":
			lines = append(append(lines, indent+"- "+strings.TrimLeft(nested[0], " ")), nested[1:]...)
		default:
			lines = append(append(lines, indent+head), nested...)
		}
	}
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(key+":", value[key])
		}
	case []any:
		for _, item := range value {
			add("-", item)
		}
	}
	return lines
}

func scalar(value any) string {
	if text, ok := value.(unquoted); ok {
		return string(text)
	}
	if text, ok := value.(string); ok && bareWord.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	data, _ := json.Marshal(value) // it was decoded from JSON, or is as plain
	return string(data)
}
