package similar

import (
	"strings"
	"unicode/utf8"
)

// The lists only raise how many pairs are found. A word that is in none of them
// counts as telling, so in a language that they lack, wordings must be closer.

func set(words string) func(string) bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return func(word string) bool { return members[word] }
}

const articles = `a an the this that these those our my your its their some der die das den dem des ein eine einen einem einer el la los las un una le les `

var (
	isArticle = set(articles)
	isFiller  = set(articles + `please pls plz kindly thanks thank thx hi hey hello ok okay can could would will should you we i me us it they them
		need needs want wants like let lets go ahead help just now also then so really currently s ll d re ve is are be was been being has have does do
		to into from of in on at for with by as and inside within across throughout that which when whenever where there here sure task via using
		bitte kannst du mal im zu zum zur von vom mit für und auf aus nach ist danke por favor puedes de del en al con para y que gracias
		пожалуйста в во на для и из с со к по нужно надо можешь कृपया में को का की के से लिए और दो दें है من في إلى على فضلك رجاء يرجى لو سمحت 좀
		的 了 吧 把 将 给 在 中 里 为 和 并 对 到 从 成 请 吗 呢 啊 个 上 下`)
	negates = set(`not no never without dont doesnt cannot cant non nor stop nicht kein keine keinen ohne sin nunca ne pas sans не без нет нельзя
		नहीं मत बिना لا بدون ليس 않게 않도록 말고 없이 마 不 别 没 无 非 勿 未`)
	// limits are words whose addition changes the job.
	limits = set(`only except but unless instead undo revert back off first last`)
	joins  = set(`and then also und y и 和 并`)
	// directs are words after which the order matters.
	directs = set(`to into from with before after than over by nach zu a на в 到 从 成 为`)
	isNoun  = set(stems(`function method file bug issue problem error code module package repo repository project codebase app application
		class api component feature logic command script folder directory library dependency version support option new current existing
		whole entire all every everywhere properly correctly quickly again broken make get use`))
)

func opposite(word string) string {
	return map[string]string{"to": "from", "into": "from", "from": "to", "in": "from", "on": "from", "到": "从", "从": "到"}[word]
}

// verbs are the usual requests. The words of a line mean the same.
var verbs = meanings(`
	fix repair resolve correct solve behebe beheben repariere arregla arreglar corrige corregir исправь исправить почини починить
	add implement create write introduce füge hinzufügen añade añadir agrega agregar добавь добавить напиши написать
	remove delete drop entferne entfernen lösche elimina eliminar borra удали удалить убери убрать
	update upgrade bump aktualisiere actualiza actualizar обнови обновить
	refactor restructure
	investigate debug diagnose
	explain describe
	find locate
	replace swap
	convert migrate port
	rename
	document
	review
	optimize optimise`)

func meanings(lines string) map[string]string {
	meaning := map[string]string{}
	for line := range strings.Lines(lines) {
		words := strings.Fields(line)
		for _, word := range words {
			meaning[trimEnding(word)] = trimEnding(words[0])
		}
	}
	return meaning
}

func isVerb(stem string) bool { return verbs[stem] != "" }

func isGeneric(stem string) bool { return isVerb(stem) || isNoun(stem) }

// phrases rewrites what is not one word between spaces.
var phrases = strings.NewReplacer(
	"n't", " not", "n’t", " not", "get rid of", "remove", "Get rid of", "remove",
	"能不能", "", "可不可以", "", "麻烦你", "", "麻烦", "", "帮我", "", "帮忙", "", "请你", "", "一下", "", "一个", "", "这个", "", "那个", "", "谢谢", "", "进行", "",
	"修复", " fix ", "修好", " fix ", "修正", " fix ", "解决", " fix ", "添加", " add ", "增加", " add ", "新增", " add ", "加上", " add ",
	"加入", " add ", "实现", " add ", "编写", " add ", "追加", " add ", "删除", " remove ", "删掉", " remove ", "移除", " remove ", "去掉", " remove ",
	"削除", " remove ", "更新", " update ", "升级", " update ", "重构", " refactor ", "优化", " optimize ",
	"问题", " problem ", "错误", " error ", "函数", " function ", "文件", " file ", "模块", " module ", "功能", " feature ", "代码", " code ", "项目", " project ",
	"お願いします", "", "해 주세요", "", "해주세요", "", "해 줘", "", "해줘", "", "주세요", "", "กรุณา", "", "ช่วย", "", "หน่อย", "", "ครับ", "", "ค่ะ", "",
)

func stems(words string) string {
	all := strings.Fields(words)
	for i, word := range all {
		all[i] = trimEnding(word)
	}
	return strings.Join(all, " ")
}

func stem(word string) string {
	word = trimEnding(word)
	if meaning := verbs[word]; meaning != "" {
		return meaning
	}
	return word
}

// trimEnding takes off an English ending or a Korean particle.
func trimEnding(word string) string {
	for _, ending := range []string{"ies", "ing", "ed", "es", "s", "e", "y", "에서", "으로", "을", "를", "의", "에", "은", "는"} {
		rest, ok := strings.CutSuffix(word, ending)
		if n := utf8.RuneCountInString(rest); ok && (n >= 3 || n >= 2 && n != len(rest)) && !strings.HasSuffix(word, "ss") && word != "https" {
			return rest
		}
	}
	return word
}
