#include "session/session.h"

#include <algorithm>
#include <utility>

#include "plan/plan.h"
#include "session/config.h"

namespace sessile {
namespace {

constexpr size_t kPlansKept = 64;

std::vector<Session*> interactive_sessions;

// The session of each `asDefault` block in progress.
std::vector<Session*> block_sessions;

Value resolve(Graph& graph, const Value& key, bool is_fetch) {
  try {
    return graph.element(key, true, is_fetch);
  } catch (Error& error) {
    if (error.kind == ErrorKind::kHost || error.kind == ErrorKind::kRuntime) throw;
    if (!is_fetch)
      fail(ErrorKind::kType, "the key of a feed must be a tensor of the session's graph: {}", error.message);
    if (error.kind != ErrorKind::kType) refuse("cannot fetch {}: {}", key, error.message);
    fail(ErrorKind::kType, "cannot fetch {}: a fetch is a tensor, an operation, a variable or a name{}", key,
         key.is_array() ? ". This is the result of a run; was a tensor's JavaScript variable reassigned?" : "");
  }
}

}  // namespace

Session::Session(Graph& graph, const Value& config, bool is_interactive)
    : graph_(std::static_pointer_cast<Graph>(graph.shared_from_this())),
      workspace_(std::make_unique<Workspace>()),
      is_interactive_(is_interactive) {
  graph.check_open();
  timeout_ms_ = read_config(config).timeout_ms;
}

Session::~Session() = default;

void Session::install(bool with_graph) {
  interactive_sessions.push_back(this);
  add_root(this);
  is_installed_ = with_graph;
  if (with_graph) install_default_graph(*graph_);
}

std::shared_ptr<Run> Session::prepare(const List& fetches, const List& feed_keys) {
  check_open();
  List elements;
  for (const Value& fetch : fetches) elements.push_back(resolve(*graph_, fetch, true));
  Outputs feeds;
  for (const Value& key : feed_keys) feeds.push_back(resolve(*graph_, key, false).as_output());
  return std::make_shared<Run>(*this, std::move(elements), std::move(feeds));
}

Tensors Session::run(const List& fetches, const List& feeds) {
  List keys;
  for (const Value& feed : feeds) keys.push_back(feed.as_list()[0]);
  const std::shared_ptr<Run> prepared = prepare(fetches, keys);
  for (int i = 0; i < std::ssize(feeds); ++i) prepared->set_feed(i, feeds[i].as_list()[1]);
  Tensors results = prepared->execute();
  prepared->finish();
  return results;
}

std::shared_ptr<Plan> Session::plan_for(const List& fetches, const Outputs& feeds) {
  const auto found = std::ranges::find_if(
      plans_, [&](const CachedPlan& cached) { return cached.feeds == feeds && cached.fetches == fetches; });
  if (found != plans_.end()) return found->plan;
  auto plan = std::make_shared<Plan>(*graph_, fetches, feeds, *workspace_);
  if (plans_.size() == kPlansKept) plans_.erase(plans_.begin());
  plans_.push_back({fetches, feeds, plan});
  return plan;
}

Tensor Session::variable(const Node& node) const {
  check_open();
  const auto found = workspace_->persistent.find(&node);
  return found != workspace_->persistent.end() ? found->second.value : Tensor();
}

void Session::set_variable(const Node& node, Tensor value) {
  check_open();
  workspace_->persistent[&node] = {.kind = plan::Cell::Kind::kVariable, .value = std::move(value), .variable = &node};
}

void Session::check_open() const {
  if (!workspace_) fail(ErrorKind::kRuntime, "the session has been closed");
  if (workspace_->is_running) fail(ErrorKind::kRuntime, "the session is in the middle of a run");
  graph_->check_open();
}

void Session::close() {
  if (!workspace_) return;
  if (workspace_->is_running) check_open();
  plans_.clear();
  workspace_ = nullptr;
  if (is_installed_) uninstall_default_graph(*graph_);
  if (std::erase(interactive_sessions, this) > 0) remove_root(this);
}

DefaultSession::DefaultSession(Session& session) { block_sessions.push_back(&session); }

DefaultSession::~DefaultSession() { block_sessions.pop_back(); }

Session* default_session() {
  if (!block_sessions.empty()) return block_sessions.back();
  return interactive_sessions.empty() ? nullptr : interactive_sessions.back();
}

Session& session_for(const Value& session, const Graph& graph) {
  Session* chosen = session.is_null() ? default_session() : &session.as<Session>("a tf.Session");
  require(chosen != nullptr,
          "there is no default session: pass { session }, or use session.asDefault or a tf.InteractiveSession");
  require(&chosen->graph() == &graph, "the session belongs to another graph; pass one of this graph as { session }");
  return *chosen;
}

}  // namespace sessile
