#include "generators/case/Port.h"

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

constexpr StringRef segmentSizes = "operandSegmentSizes";

Layouts layoutsOf(const Grammar &grammar) {
  Layouts layouts;
  for (const OpSpec &spec : grammar.ops) {
    for (const ValueSpec &group : spec.operands)
      layouts[spec.name].operands.push_back(group.name);
    for (const RegionSpec &region : spec.regions)
      layouts[spec.name].regions.push_back(region.name);
  }
  return layouts;
}

/// The elements between any brackets.
static SmallVector<std::string> elementsOf(StringRef group) {
  std::string list = ("[" + group.drop_front().drop_back() + "]").str();
  return to_vector(map_range(listElements(list), std::mem_fn(&StringRef::str)));
}

static std::vector<NamedAttr> entriesOf(StringRef group) {
  std::vector<NamedAttr> entries;
  for (StringRef entry : elementsOf(group))
    entries.push_back({entry.split('=').first.trim().str(),
                       entry.split('=').second.trim().str()});
  return entries;
}

static std::string textOf(ArrayRef<NamedAttr> entries) {
  return join(map_range(entries,
                        [](const NamedAttr &entry) {
                          return entry.text.empty()
                                     ? entry.name
                                     : entry.name + " = " + entry.text;
                        }),
              ", ");
}

/// As a field of another attribute, an enum has no name and may have brackets.
static std::string portField(const AttrKind &kind, StringRef text) {
  const AttrDefinition *inner = kind.definition;
  if (kind.tag != AttrKind::Enum && (!inner || inner->enumerants().empty()))
    return text.str();
  if (inner && text.starts_with("#"))
    return enumAttribute(*inner, enumKeyword(*inner, text));
  text = text.rtrim(">)");
  StringRef keyword = text.substr(text.find_last_of("<( ") + 1);
  return inner ? inner->unwrap(enumAttribute(*inner, keyword)).str()
               : keyword.str();
}

static std::string portParameters(const AttrDefinition &definition,
                                  StringRef attribute) {
  if (!StringRef(definition.formatText).contains("struct("))
    return attribute.str();
  std::vector<NamedAttr> entries = entriesOf(definition.unwrap(attribute));
  for (NamedAttr &entry : entries)
    for (const AttrSpec &parameter : definition.parameters)
      if (parameter.name == entry.name)
        entry.text = portField(parameter.kind, entry.text);
  return definition.wrap("<" + textOf(entries) + ">");
}

/// A flag that the version lacks is left out.
static std::string portEnum(const AttrDefinition &definition,
                            StringRef attribute, std::string &loss) {
  StringRef keywords = enumKeyword(definition, attribute);
  StringRef separator =
      StringRef(definition.parameters[0].kind.enumeration.separator).trim();
  if (separator.empty())
    return enumAttribute(definition, keywords);
  SmallVector<StringRef> flags;
  for (StringRef flag : split(keywords, separator))
    if (is_contained(map_range(definition.enumerants(),
                               std::mem_fn(&EnumSpec::Enumerant::keyword)),
                     flag.trim()))
      flags.push_back(flag.trim());
    else
      loss = (definition.mnemonic + " has no " + flag).str();
  return enumAttribute(definition,
                       flags.empty() ? keywords : join(flags, separator));
}

static std::string portAttributes(StringRef rest, const Grammar &to,
                                  std::string &loss) {
  std::string text;
  while (!rest.empty()) {
    StringRef start = rest, token = takeToken(rest);
    auto [dialect, mnemonic] = token.drop_front().split('.');
    if (token[0] != '#' || dialect != to.dialect || !rest.starts_with("<")) {
      text += token;
      continue;
    }
    if (mnemonic.empty())
      mnemonic = rest.drop_front().take_while(
          [](char c) { return isAlnum(c) || c == '_'; });
    const AttrDefinition *definition = to.attribute(mnemonic);
    StringRef old = start.take_front(token.size() + leadingGroup(rest).size());
    rest = start.drop_front(old.size());
    std::string fresh = !definition || !old.ends_with(">") ? old.str()
                        : definition->enumerants().empty()
                            ? portParameters(*definition, old)
                            : portEnum(*definition, old, loss);
    auto words = [](StringRef attribute) {
      std::string bare = attribute.str();
      std::erase(bare, ' ');
      return bare;
    };
    text += words(fresh) == words(old) ? old : fresh;
  }
  return text;
}

namespace {

/// The parts of an op in generic form that versions differ in.
struct GenericOp {
  const OpSpec &spec;
  ArrayRef<std::string> oldGroups;
  SmallVector<std::string> operands, types;
  std::vector<NamedAttr> properties;
  std::string loss = {};

  void lose(const Twine &member) {
    if (loss.empty())
      loss = (spec.name + " has no " + member).str();
  }

  /// By its name, then by a longer or shorter one, then by its place.
  std::optional<unsigned> placeOf(unsigned old) const {
    StringRef name = oldGroups[old];
    if (std::optional<unsigned> same = spec.operandIndex(name))
      return same;
    auto isNew = [&](const ValueSpec &group) {
      return !is_contained(oldGroups, group.name);
    };
    for (auto [index, group] : enumerate(spec.operands))
      if (isNew(group) && (name.starts_with(group.name) ||
                           StringRef(group.name).starts_with(name)))
        return index;
    if (oldGroups.size() == spec.operands.size() && isNew(spec.operands[old]))
      return old;
    return std::nullopt;
  }

  void portOperands() {
    auto stated = std::ranges::find(properties, segmentSizes, &NamedAttr::name);
    if (equal(oldGroups,
              map_range(spec.operands, std::mem_fn(&ValueSpec::name))) ||
        (stated == properties.end() && !spec.hasOperandSegments()))
      return;
    SmallVector<size_t> sizes;
    if (stated != properties.end())
      for (StringRef size : listElements(stated->text))
        size.getAsInteger(10, sizes.emplace_back());
    else if (operands.empty() || oldGroups.size() == 1)
      sizes.assign(oldGroups.size(), operands.size());
    if (sizes.size() != oldGroups.size() || sum_of(sizes) != operands.size() ||
        types.size() != operands.size())
      return lose("known place for these operands");

    std::vector<SmallVector<size_t>> groups(spec.operands.size());
    size_t next = 0;
    for (auto [old, size] : enumerate(sizes))
      for (size_t end = next + size; next < end; ++next) {
        std::optional<unsigned> place = placeOf(old);
        if (!place)
          return lose("operand " + oldGroups[old]);
        groups[*place].push_back(next);
      }
    auto oldOperands = std::exchange(operands, {}),
         oldTypes = std::exchange(types, {});
    SmallVector<int32_t> newSizes;
    for (ArrayRef<size_t> group : groups) {
      newSizes.push_back(group.size());
      for (size_t index : group) {
        operands.push_back(oldOperands[index]);
        types.push_back(oldTypes[index]);
      }
    }
    if (stated != properties.end())
      properties.erase(stated);
    if (spec.hasOperandSegments())
      properties.push_back({segmentSizes.str(), denseI32Array(newSizes)});
  }

  void portProperties(const Rules &rules) {
    auto isStray = [&](const NamedAttr &property) {
      return !spec.attribute(property.name) &&
             !property.name.ends_with("SegmentSizes") &&
             !is_contained(
                 map_range(spec.nativeProperties, std::mem_fn(&AttrSpec::name)),
                 property.name);
    };
    for (const AttrSpec &attribute : spec.attributes) {
      if (attribute.optional ||
          is_contained(map_range(properties, std::mem_fn(&NamedAttr::name)),
                       attribute.name))
        continue;
      auto known = std::ranges::find(rules.defaults, StringRef(attribute.name),
                                     &DefaultRule::property);
      if (known != rules.defaults.end() && attribute.kind.definition)
        properties.push_back(
            {attribute.name,
             enumAttribute(*attribute.kind.definition, known->text)});
      // One that is required and one that is unknown: it was renamed.
      else if (count_if(properties, isStray) == 1)
        find_if(properties, isStray)->name = attribute.name;
    }
    if (auto stray = find_if(properties, isStray); stray != properties.end())
      lose("attribute " + stray->name);
    erase_if(properties, isStray);
  }
};

} // namespace

Ported port(StringRef original, const Layouts &from, const Grammar &to) {
  std::string loss, text = portAttributes(original, to, loss);
  std::vector<StringRef> tokens = tokenize(text);
  // By first token: the text of a range of them, and its end.
  std::map<size_t, std::pair<std::string, size_t>> edits;
  std::map<size_t, std::string> insertions;
  size_t next = 0;
  auto take = [&](char opening) {
    size_t start = next;
    if (next < tokens.size() && tokens[next][0] == opening)
      next = endOfGroup(tokens, next);
    if (next == start)
      return StringRef();
    return StringRef(text)
        .slice(tokens[start].begin() - text.c_str(),
               tokens[next - 1].end() - text.c_str())
        .rtrim();
  };
  for (auto [index, token] : enumerate(tokens)) {
    next = index + 1;
    StringRef name = token.trim('"');
    if (!token.starts_with("\"" + to.dialect + "."))
      continue;
    StringRef operands = take('(');
    if (operands.size() < 2)
      continue;
    const OpSpec *spec = to.op(name);
    if (!spec) {
      loss = loss.empty() ? "there is no op " + name.str() : loss;
      continue;
    }
    StringRef successors = take('['), properties = take('<');
    size_t endOfHead = next;
    take('(');
    size_t endOfRegions = next;
    take('{');
    take(':');
    size_t startOfTypes = next;
    StringRef types = take('(');
    if (types.size() < 2 || (!properties.empty() && properties.size() < 4))
      continue;

    static const Layout none;
    const Layout &layout =
        from.contains(spec->name) ? from.at(spec->name) : none;
    GenericOp op{*spec, layout.operands, elementsOf(operands),
                 elementsOf(types),
                 entriesOf(properties.empty()
                               ? "{}"
                               : properties.drop_front().drop_back().trim())};
    GenericOp before = op;
    op.portOperands();
    op.portProperties(*to.rules);
    loss = loss.empty() ? op.loss : loss;
    // A region that is new is empty.
    size_t start = endOfHead + 1;
    if (layout.regions.size() < spec->regions.size())
      for (const RegionSpec &region : spec->regions) {
        if (start > endOfRegions)
          break;
        if (is_contained(layout.regions, region.name))
          start = endOfGroup(tokens, start) + 1;
        else if (start == endOfRegions)
          insertions[start - 1] += ", {}";
        else
          insertions[start] += "{}, ";
      }
    if (op.operands != before.operands || op.properties != before.properties) {
      edits[index + 1] = {
          "(" + join(op.operands, ", ") + ")" + successors.str() +
              (op.properties.empty() ? " "
                                     : " <{" + textOf(op.properties) + "}> "),
          endOfHead};
      edits[startOfTypes] = {"(" + join(op.types, ", ") + ") ", next};
    }
  }

  Ported ported{"", loss};
  for (size_t index = 0; index < tokens.size();) {
    if (insertions.contains(index))
      ported.text += insertions[index];
    auto edit = edits.find(index);
    ported.text += edit == edits.end() ? tokens[index] : edit->second.first;
    index = edit == edits.end() ? index + 1 : edit->second.second;
  }
  return ported;
}

} // namespace accfuzz
