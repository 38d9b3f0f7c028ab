package jsjson

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"
	"time"
)

type Inner struct {
	Count int64    `json:"count,omitempty"`
	Share *float64 `json:"share"`
}

type outer struct {
	Inner
	Untagged string
	Skipped  string           `json:"-"`
	On       bool             `json:"on,omitempty"`
	List     []Inner          `json:"list"`
	Zero     []string         `json:"zero,omitzero"`
	Empty    []string         `json:"empty,omitempty"`
	Named    Inner            `json:"named,omitempty"`
	ByName   map[string]Inner `json:"by_name"`
}

func TestFromAgreesWithTheStandardLibrary(t *testing.T) {
	type pointing struct{ *Inner }
	for _, data := range []any{
		nil, outer{}, pointing{}, pointing{&Inner{Count: 1}}, []any{time.Unix(5, 6).UTC(), "a\xed\xa0\x80\xff<", map[string]int{"\xff": 1}},
		&outer{Inner{3, new(0.5)}, "u", "s", true, []Inner{{}}, []string{}, []string{}, Inner{Count: -1}, map[string]Inner{"k": {}}},
	} {
		standard, _ := json.Marshal(data)
		want, _ := Parse(standard)
		if got, err := From(data); err != nil || string(Marshal(got)) != string(Marshal(want)) {
			t.Errorf("got %s (%v), want %s", Marshal(got), err, Marshal(want))
		}
	}
	if got, err := From([]float64{math.Inf(1)}); err == nil || got.Kind() != Absent {
		t.Errorf("an infinite number gave %s", Marshal(got))
	}
}

func TestIntoAgreesWithTheStandardLibrary(t *testing.T) {
	for _, text := range []string{
		`null`, `{}`, `[]`, `{"count":3,"share":0.5,"Untagged":"u","Skipped":"s","-":"s","on":true,"other":1}`,
		`{"list":[{"count":1},null],"zero":[],"empty":null,"named":{"share":null},"by_name":{"k":{"count":2}}}`,
		`{"count":1.5,"on":true}`, `{"count":1e30}`, `{"share":"1"}`, `{"list":[1,{"count":2}]}`, `{"by_name":[],"on":1}`,
	} {
		var got, want outer
		value, _ := Parse([]byte(text))
		err, standard := value.Into(&got), json.Unmarshal([]byte(text), &want)
		if !reflect.DeepEqual(got, want) || (err == nil) != (standard == nil) {
			t.Errorf("%s: got %+v (%v), want %+v (%v)", text, got, err, want, standard)
		}
	}
}
