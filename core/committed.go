package core

import (
	"fmt"
	"path"
	"slices"

	"github.com/reverify-dev/reverify/core/history"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// compareWithCommit says, by path, how a site's evidence differs from that of
// the proof's head.
func compareWithCommit(proof *history.Proof, sources []Source, read func(Source) ([]byte, error)) (map[string]string, error) {
	files, err := proof.Evidence()
	if err != nil {
		return nil, err
	}
	committed := map[string]history.File{}
	for _, file := range files {
		dir := path.Dir(file.Path)
		isPage := file.Mode.IsFile() && (dir == recipe.PreferredDir || dir == recipe.FallbackDir)
		if !isPage {
			committed[file.Path] = file
		}
	}
	differences := map[string]string{}
	for _, source := range sources {
		file, held := committed[source.Path]
		delete(committed, source.Path)
		switch {
		case !held && source.SHA256 != "":
			differences[source.Path] = "is published, and is not in the commit"
		case !held:
			// What is neither committed nor published, such as an ignored file, bears on no status.
		case file.Mode.IsFile() != (source.Kind == kindFile):
			differences[source.Path] = "is another kind of file in the commit"
		case source.SHA256 != "":
			data, err := read(source)
			if err != nil {
				return nil, err
			}
			if history.BlobID(data) != file.Blob {
				differences[source.Path] = "has other content in the commit"
			}
		}
	}
	for name := range committed {
		differences[name] = "is in the commit, and is left out of the site"
	}
	return differences, nil
}

// readProof returns the site's proof if it is sound and is of the site's commit.
func (s *siteCheck) readProof() *history.Proof {
	data, err := s.read(proofPath)
	if err != nil && s.manifest.Files[proofPath] != "" {
		return nil // reported with the other files
	}
	proof, err := history.Read(data)
	switch {
	case err != nil:
		s.findings.Fail(codeProof, proofPath, 0, "the history proof is refused: "+err.Error(), remedyFetchAgain)
	case s.manifest.Commit == nil || proof.Head() != *s.manifest.Commit:
		s.findings.Mismatch(codeProof, proofPath, 0, "the history proof is of another commit than "+ManifestPath+" names", remedyDistrust, s.commit(), proof.Head())
	default:
		return proof
	}
	return nil
}

func (s *siteCheck) commit() string {
	if s.manifest.Commit == nil {
		return "no commit"
	}
	return *s.manifest.Commit
}

// provenHistory answers from the proof, if there is one, and else from the publisher's word.
func (s *siteCheck) provenHistory(stated record.History) record.History {
	return historyFunc(func(commit, recipeID string) (record.Holding, error) {
		word, _ := stated.Holds(commit, recipeID) // a replay has no errors
		subject := fmt.Sprintf("the commit %s, which records of %s cite,", commit, recipeID)
		if s.proof == nil {
			s.findings.Skip(codeCommitWord, ManifestPath, "only the publisher's word says how "+subject+" stands in history, and what it holds",
				"ask the publisher for history proofs, or run \"reverify check\" in a clone")
			return word, nil
		}
		proven, err := s.proof.Holds(commit, recipeID)
		switch {
		case err == nil && proven.Standing == record.Found:
			s.findings.Pass(codeProof, proofPath, subject+" is in the history of the site's commit, and the recipe's digest there was recomputed")
		case word.Standing == record.Found:
			s.findings.Fail(codeProof, proofPath, 0, "the manifest places "+subject+" in history, and the proof does not show that", remedyDistrust)
			proven = record.Holding{Standing: record.OutsideHistory}
		default:
			return word, nil // the publisher admits a fault, and the proof cannot say which
		}
		return proven, nil
	})
}

// checkCommitted holds all the evidence against the commit, and that against the reader's own.
func (s *siteCheck) checkCommitted() {
	pinned := s.options.Commit
	if s.proof == nil {
		if pinned != "" {
			// The manifest's own commit id is no defence: a forger would write the right one there.
			s.findings.Fail(codeCommit, ManifestPath, 0, "the site has no usable history proof, so nothing ties it to the commit "+pinned, "ask the publisher to build with --history-proofs")
		}
		for _, name := range s.manifest.Uncommitted {
			s.findings.Advise(codeUncommitted, name, 0, "by the publisher's word, this evidence is not yet committed", remedyCommit)
		}
		return
	}
	differences, err := compareWithCommit(s.proof, s.manifest.Sources, func(source Source) ([]byte, error) { return s.read(EvidencePath(source.SHA256)) })
	if err != nil {
		s.findings.Fail(codeProof, proofPath, 0, "the evidence cannot be held against the commit: "+err.Error(), remedyFetchAgain)
		return
	}
	admitted := slices.Sorted(slices.Values(s.manifest.Uncommitted))
	for name, how := range differences {
		if _, known := slices.BinarySearch(admitted, name); known && pinned == "" {
			s.findings.Advise(codeUncommitted, name, 0, "this file "+how+"; the site says that it is uncommitted", remedyCommit)
		} else {
			s.findings.Fail(codeUncommitted, name, 0, "this file "+how, remedyDistrust)
		}
	}
	switch {
	case pinned != "" && pinned != s.proof.Head():
		s.findings.Mismatch(codeCommit, ManifestPath, 0, "the site was built from another commit than the one that you gave", "if the repository has moved on, check against the site's commit once you have found it there", pinned, s.proof.Head())
	case len(differences) > 0:
	case pinned != "":
		s.findings.Pass(codeCommit, ManifestPath, "the published evidence is exactly what your commit "+pinned+" holds")
	default:
		s.findings.Pass(codeProof, proofPath, "the published evidence is exactly what the commit "+s.proof.Head()+" holds, with nothing left out")
	}
}
