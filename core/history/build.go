package history

import "fmt"

// Source returns a git object's kind and its content, without git's header.
type Source func(id string) (kind string, data []byte, err error)

// Citation is a recipe at a commit, as a record cites it.
type Citation struct{ Commit, Recipe string }

// Build makes the proof for a head commit and its records' citations. It holds
// the commits on a shortest way to each cited one, the cited recipes, and the
// trees that list the head's evidence: no other blob, and no other tree.
//
// A cited commit that is not an ancestor is never revealed. Proving that takes
// every commit that is one.
func Build(source Source, head string, cited []Citation) ([]byte, error) {
	id, ok := parseHash(head)
	if !ok {
		return nil, fmt.Errorf("%q is not the SHA-1 id of a commit", head)
	}
	p := &Proof{head: id, objects: map[hash]*object{}, source: source}
	p.gatherAncestors(cited)
	for _, c := range cited {
		if contained, _ := p.Contains(c.Commit); contained {
			if _, err := p.Holds(c.Commit, c.Recipe); err != nil {
				return nil, err
			}
		}
	}
	if _, err := p.Evidence(); err != nil {
		return nil, err
	}
	return p.encode()
}

// gatherAncestors passes over a commit that the source lacks, as a shallow clone
// does. The proof then lacks it too, and its reader is told so.
func (p *Proof) gatherAncestors(cited []Citation) {
	wanted := map[hash]bool{p.head: true}
	for _, c := range cited {
		if id, ok := parseHash(c.Commit); ok {
			wanted[id] = true
		}
	}
	p.walkAncestors(wanted)
	needed := map[hash]*object{}
	onTheWay := map[hash]bool{}
	for id := range wanted {
		if _, found := p.reachedFrom[id]; !found {
			return
		}
		for ; !onTheWay[id]; id = p.reachedFrom[id] {
			if onTheWay[id] = true; p.objects[id] != nil {
				needed[id] = p.objects[id]
			}
		}
	}
	p.objects = needed
}

func (p *Proof) fetch(id hash) (*object, error) {
	kind, data, err := p.source(id.String())
	if err != nil {
		// Not wrapped: a source's fs.ErrNotExist must not pass for an absent file.
		return nil, fmt.Errorf("cannot read the git object %s: %s", id, err.Error())
	}
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	if hashObject(kind, data) != id {
		return nil, fmt.Errorf("the git object %s does not hash to its id; try git fsck", id)
	}
	o, err := parseObject(kind, data)
	if err != nil {
		return nil, fmt.Errorf("the git object %s is malformed: %w", id, err)
	}
	p.objects[id] = o
	return o, nil
}
