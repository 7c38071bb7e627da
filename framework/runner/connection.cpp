#include "framework/runner/connection.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "framework/files/text.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

using protocol::Problem;
using protocol::Stage;

// Starting and stopping a driver is no part of a case, so a short --timeout applies neither to that nor to the link.
constexpr double least_patience_seconds = 20;
constexpr size_t kept_error_bytes = 65536;
constexpr size_t quoted_error_bytes = 4096;

std::string_view in_words(std::optional<Stage> stage) {
  constexpr std::array words{"while the driver was starting",
                             "during the query",
                             "while the driver was creating the pipeline",
                             "while the driver was running the dispatch",
                             "while the driver was destroying the pipeline",
                             "as the driver shut down"};
  return stage ? words.at(static_cast<size_t>(*stage)) : "between cases";
}

FailureKind kind_of(Problem problem) {
  if (problem == Problem::device_lost) return FailureKind::device_lost;
  return problem == Problem::out_of_memory ? FailureKind::out_of_memory : FailureKind::refused;
}

const RE2& last_words() {
  static const RE2 line(std::string(protocol::last_words) + "([^\r\n]*)\r?\n", RE2::Latin1);
  return line;
}

// Adds what the agent printed last, and its backtrace.
Verdict with_note(Verdict verdict, std::string errors) {
  static const RE2 frame(std::string(protocol::frame_words) + "([^\r\n]*)\r?\n", RE2::Latin1);
  std::string frames;
  std::string_view rest = errors;
  for (std::string_view place; RE2::FindAndConsume(&rest, frame, &place);) {
    frames.append("\n  ").append(place);
    add_frame(verdict, place);
  }
  RE2::GlobalReplace(&errors, frame, "");
  RE2::GlobalReplace(&errors, last_words(), "");
  errors.erase(0, errors.size() - std::min(errors.size(), quoted_error_bytes));
  if (!trimmed(errors).empty()) verdict.message += fmt::format("\nits standard error ended with:\n{}", trimmed(errors));
  if (!frames.empty()) verdict.message += "\nbacktrace:" + frames;
  return verdict;
}

// How the agent ended, in words, or empty if it ended well. Behind a launch command, only its last words or a crash
// signal show that the agent went away, and not the link.
std::optional<std::string> fate_of(int status, const std::string& errors, bool is_launched) {
  std::string words;
  if (is_launched && !os::is_crash(status)) {
    if (!RE2::PartialMatch(errors, last_words(), &words)) return std::nullopt;
    if (RE2::FullMatch(words, R"(signal (\d+))", &status)) {
      status += exit_code::signal_base;
    } else if (!RE2::FullMatch(words, R"(status (\d+))", &status)) {
      return "was ended by " + words;
    }
  }
  return status == 0 ? "" : os::describe_exit(status);
}

}  // namespace

Connection::Connection(const RunOptions& options, std::function<bool()> wants_to_stop, OnPrint on_print)
    : wants_to_stop_(std::move(wants_to_stop)),
      on_print_(std::move(on_print)),
      timeout_seconds_(options.in_process ? HUGE_VAL : options.timeout_seconds),
      is_launched_(is_launched(options.agent)),
      starting_(is_launched_ ? std::make_unique<StartTurn>() : nullptr),
      child_(start_agent(options)),
      watcher_([this] { watch(); }) {}

Connection::~Connection() {
  {
    const std::scoped_lock lock(mutex_);
    settle({});
  }
  if (watcher_.joinable()) watcher_.join();
}

void Connection::send(const protocol::Request& request) {
  const Bytes message = protocol::encode(request);
  const std::scoped_lock input_lock(input_mutex_);
  const Bytes bytes = writer_.wrap(message);
  std::unique_lock lock(mutex_);
  if (threads_[request.thread].unanswered++ == 0) last_traffic_ = Clock::now();
  for (auto rest = std::as_bytes(std::span(bytes)); !rest.empty() && !ending_;) {
    lock.unlock();
    const size_t written = child_->write(rest);
    rest = rest.subspan(written);
    lock.lock();
    if (written > 0) last_traffic_ = Clock::now();
  }
}

protocol::Answer Connection::receive(uint32_t thread_number) {
  std::unique_lock lock(mutex_);
  Thread& thread = threads_[thread_number];
  thread.changed.wait(lock, [&] { return ending_ || !thread.answers.empty(); });
  if (thread.answers.empty()) throw_ending();
  protocol::Answer answer = std::move(thread.answers.front());
  thread.answers.pop_front();
  return answer;
}

void Connection::end(AgentEnded why) {
  const std::scoped_lock lock(mutex_);
  settle(std::move(why));
  throw_ending();
}

Verdict Connection::quit() {
  send({.body = protocol::Quit{}});
  try {
    while (true) {
      receive(protocol::control_thread);
      const std::scoped_lock lock(input_mutex_, mutex_);
      has_quit_ = threads_[protocol::control_thread].unanswered == 0;
      if (has_quit_) child_->close_input();
    }
  } catch (const AgentEnded& ended) {
    return ended.verdict;
  }
}

bool Connection::has_ended() {
  const std::scoped_lock lock(mutex_);
  return ending_.has_value();
}

protocol::Alive Connection::vital_signs() {
  const std::scoped_lock lock(mutex_);
  return vital_signs_;
}

size_t Connection::printed_bytes() {
  const std::scoped_lock lock(mutex_);
  return printed_bytes_;
}

std::string Connection::printed_since(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  return errors_.substr(errors_.size() - std::min(errors_.size(), printed_bytes_ - bytes));
}

void Connection::watch() {
  while (!has_ended()) {
    const bool was_busy = hear();
    if (reader_.greeted()) starting_.reset();
    const std::optional<int> status = was_busy ? std::nullopt : child_->status();
    // What it said last may still be in the pipes.
    for (int round = 0; status && round < 100 && hear(); ++round) continue;
    const bool wants_to_stop = wants_to_stop_();
    const std::scoped_lock lock(mutex_);
    if (wants_to_stop) settle({});
    status ? judge_exit(*status) : check_clocks();
  }
  child_->kill();
  starting_.reset();
  {
    const std::scoped_lock lock(input_mutex_);
    child_->close_input();
  }
  // A process that is stuck in the kernel does not die at once, and the run must go on without it.
  const Clock::time_point killed = Clock::now();
  while (!child_->status() && (seconds_since(killed) < 5 || std::isinf(timeout_seconds_))) hear();
}

// Returns whether the agent's output had anything.
bool Connection::hear() {
  std::string output;
  std::string errors;
  child_->read(output, errors);
  if (on_print_ && !errors.empty()) on_print_(errors);
  const std::scoped_lock lock(mutex_);
  printed_bytes_ += errors.size();
  errors_ += errors;
  errors_.erase(0, errors_.size() - std::min(errors_.size(), kept_error_bytes));
  if (output.empty() || ending_) return false;
  last_heard_ = Clock::now();
  try {
    reader_.feed({reinterpret_cast<const uint8_t*>(output.data()), output.size()});
    while (const auto message = reader_.next()) take(protocol::decode_reply(*message));
    if (reader_.inside_message()) last_traffic_ = last_heard_;
  } catch (const protocol::Malformed& malformed) {
    break_link(fmt::format("what comes from the agent cannot be read: {}", printable_line(malformed.what())));
  }
  return true;
}

void Connection::take(protocol::Reply reply) {
  if (const auto* const alive = std::get_if<protocol::Alive>(&reply.body)) {
    vital_signs_ = *alive;
    return;
  }
  if (const auto* const fatal = std::get_if<protocol::Fatal>(&reply.body)) {
    return break_link("the agent says: " + printable_line(fatal->message));
  }
  if (const auto* const busy = std::get_if<protocol::Busy>(&reply.body)) {
    const bool is_in_case = busy->stage > Stage::starting && busy->stage < Stage::shutting_down;
    const double limit = is_in_case ? timeout_seconds_ : std::max(timeout_seconds_, least_patience_seconds);
    if (busy->seconds > limit) fail(FailureKind::timeout, fmt::format("was stopped after {} s", limit), busy->stage);
    return;
  }
  Thread& thread = threads_[reply.thread];
  if (thread.unanswered == 0) throw protocol::Malformed("a message answers no request");
  last_traffic_ = last_heard_;
  if (const auto* const entering = std::get_if<protocol::Entering>(&reply.body)) {
    thread.stage = entering->stage;
    return;
  }
  auto& answer = std::get<protocol::Answer>(reply.body);
  if (answer.problem == Problem::cannot_serve) return break_link("the agent says: " + printable_line(answer.message));
  if (answer.problem > Problem::refused) {
    return settle({with_note(failure(kind_of(answer.problem), answer.message), errors_), thread.stage, answer.remarks});
  }
  --thread.unanswered;
  thread.stage.reset();
  thread.answers.push_back(std::move(answer));
  thread.changed.notify_one();
}

// The agent times the driver. These clocks find a dead link, and an agent that has stopped altogether.
void Connection::check_clocks() {
  const double patience = std::max(timeout_seconds_, least_patience_seconds);
  const auto waits = [](const auto& each) { return each.second.unanswered > 0 && !each.second.stage; };
  if (std::ranges::any_of(threads_, waits) &&
      std::chrono::duration<double>(last_heard_ - last_traffic_).count() > patience) {
    return break_link(fmt::format("no request has reached the agent for {} s", patience));
  }
  const double silence = seconds_since(last_heard_);
  // A helper of the driver can keep a launch command alive.
  if (silence > 2 && is_launched_ && RE2::PartialMatch(errors_, last_words())) return judge_exit(0);
  if (silence <= patience) return;
  if (has_quit_ || (!is_launched_ && reader_.greeted())) {
    return fail(FailureKind::timeout, fmt::format("was silent for {} s", patience), std::nullopt);
  }
  break_link(fmt::format("the link to the agent has been silent for {} s", patience));
}

void Connection::judge_exit(int status) {
  const std::optional<std::string> fate = fate_of(status, errors_, is_launched_);
  if (!reader_.greeted())
    return break_link(fmt::format("the agent did not start: its command {}", describe_link_exit(status)));
  if (has_quit_ && (fate ? fate->empty() : status == 0)) return settle({});
  if (fate) return fail(FailureKind::crash, fate->empty() ? os::describe_exit(0) : *fate, std::nullopt);
  break_link(fmt::format("the link to the agent went away{}, with no word of a crash: its command {}",
                         reader_.inside_message() ? " inside a message" : "", describe_link_exit(status)));
}

void Connection::fail(FailureKind kind, const std::string& fate, std::optional<Stage> stage) {
  const bool is_known = stage.has_value();
  for (const auto& [number, thread] : threads_) stage = is_known ? stage : std::max(stage, thread.stage);
  if (has_quit_) stage = Stage::shutting_down;
  // Users keep symptoms in the findings of `fuzz`, so their spelling never changes.
  const std::string symptom = fmt::format("the driver's process {} {}", fate, in_words(stage));
  settle({with_note({.status = Status::fail, .kind = kind, .message = symptom, .symptom = symptom}, errors_), stage});
}

void Connection::break_link(const std::string& cause) {
  if (!ending_) link_failure_ = cause + printable(with_note({}, errors_).message);
  settle({});
}

// The first cause stands.
void Connection::settle(AgentEnded why) {
  why.log = errors_;
  if (!ending_) ending_ = std::move(why);
  for (auto& [number, thread] : threads_) thread.changed.notify_one();
}

void Connection::throw_ending() const {
  if (!link_failure_.empty()) throw UsageError(link_failure_);
  throw ending_.value_or(AgentEnded{});  // NOLINT(bugprone-std-exception-baseclass): no `catch` of errors may take it.
}

}  // namespace coopcheck
