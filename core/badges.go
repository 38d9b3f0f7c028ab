package core

import (
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

const badgeDir = "badges/"

// Badge is an image that shows one stage or one verdict. There is none for
// "overall", or for a recipe as a whole: that would be the green badge that asks
// to be believed.
type Badge struct {
	File, Label string
	Claim       Claim
	// Route and Anchor lead to its evidence.
	Route, Anchor string
}

// Badges lists the badges that a site must publish. Those of test runs show
// each series' latest, at paths that stay the same from run to run.
func (r *Report) Badges() []Badge { return r.index().badges }

func (x *claimIndex) addBadges(r *Report) {
	add := func(file, label, key, route, anchor string) {
		file = badgeDir + file + ".svg"
		x.badges = append(x.badges, Badge{file, label, x.byKey[key], route, anchor})
		x.required[file] = []string{key}
	}
	for _, entry := range r.Recipes {
		folder, prefix, route := "recipes/"+entry.ID+"/", claimKey(aboutRecipe, entry.ID, ""), catalogRoute+entry.ID+"/"
		add(folder+"structural", "structural checks", prefix+"structural", route, "checks")
		for _, agent := range recipe.Agents() {
			for _, s := range stage.All() {
				add(folder+agent+"-"+string(s), agent+" "+string(s), prefix+agent+"/"+string(s), route, "agent-"+agent)
			}
		}
	}
	for _, series := range r.History.Series {
		latest := series.Runs[len(series.Runs)-1]
		environment := latest.Receipt.Subject.Environment
		folder := "receipts/" + folderName(series.Profile) + "/" + folderName(environment.ID)
		// One run must not stand for another whose names only look alike.
		if x.required[badgeDir+folder+"/safety.svg"] != nil {
			folder += "-" + tree.Sum([]byte(series.Profile + "\x00" + series.Environment))[:8]
		}
		for _, verdict := range []string{"correctness", "performance", "safety", "inventory"} {
			add(folder+"/"+verdict, verdict, claimKey(aboutReceipt, latest.Name, verdict), receiptsRoute+latest.Name+"/", "")
		}
	}
}

// folderName makes one safe, lower-case folder name of any text.
func folderName(name string) string {
	folder := []byte(name[:min(len(name), 60)])
	for i, c := range folder {
		if !text.IsAlphanumeric(c) && c != '_' {
			folder[i] = '-'
		}
	}
	return strings.ToLower(string(folder))
}
