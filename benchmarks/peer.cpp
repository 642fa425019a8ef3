// Prints AI-Toolbox's steps per CPU second at the paper's settings.
// Usage: peer ALGORITHM STEPS < TABLE. The table is what peer_part.py writes.
#include <AIToolbox/MDP/Algorithms/DoubleQLearning.hpp>
#include <AIToolbox/MDP/Algorithms/DynaQ.hpp>
#include <AIToolbox/MDP/Algorithms/ExpectedSARSA.hpp>
#include <AIToolbox/MDP/Algorithms/QLearning.hpp>
#include <AIToolbox/MDP/Algorithms/SARSA.hpp>
#include <AIToolbox/MDP/Algorithms/SARSAL.hpp>
#include <AIToolbox/MDP/Policies/EpsilonPolicy.hpp>
#include <AIToolbox/MDP/Policies/QGreedyPolicy.hpp>
#include <ctime>
#include <iostream>

namespace mdp = AIToolbox::MDP;

constexpr double ALPHA = 0.1, GAMMA = 0.9, LAMBDA = 0.9, EPSILON = 0.2;
constexpr int MAX_STEPS = 1000, PLANNING_STEPS = 10;

struct Move {
    size_t lands;
    double reward;
    bool ends;
};
std::vector<Move> moves;
std::vector<size_t> starts;

// The library's Dyna-Q learns no model. It plans on one that it is given.
struct TrueModel {
    size_t getS() const { return moves.size() / 4; }
    size_t getA() const { return 4; }
    double getDiscount() const { return GAMMA; }
    bool isTerminal(size_t) const { return false; }
    std::tuple<size_t, double> sampleSR(size_t s, size_t a) const {
        const Move& move = moves[4 * s + a];
        return {move.lands, move.reward};
    }
    std::tuple<size_t, double> sample(size_t s, size_t a) const { return sampleSR(s, a); }
};

// `update` takes s, a, s', a' and r. `restart` is called between episodes.
double steps_per_second(const mdp::QFunction& q, long steps, auto update, auto restart) {
    const mdp::QGreedyPolicy greedy(q);
    const mdp::EpsilonPolicy exploring(greedy, EPSILON);
    std::minstd_rand start_picker;
    const std::clock_t before = std::clock();
    for (long left = steps; left > 0; restart()) {
        size_t state = starts[start_picker() % starts.size()];
        size_t action = exploring.sampleAction(state);
        for (int taken = 0; taken < MAX_STEPS && left-- > 0; ++taken) {
            const Move& move = moves[4 * state + action];
            const size_t next_action = exploring.sampleAction(move.lands);
            update(state, action, move.lands, next_action, move.reward);
            if (move.ends) break;
            state = move.lands;
            action = next_action;
        }
    }
    return steps / (double(std::clock() - before) / CLOCKS_PER_SEC);
}

int main(int, char** arguments) {
    size_t states, start_count;
    std::cin >> states >> start_count;
    moves.resize(4 * states);
    starts.resize(start_count);
    for (Move& move : moves) std::cin >> move.lands >> move.reward >> move.ends;
    for (size_t& start : starts) std::cin >> start;

    const std::string algorithm = arguments[1];
    const long steps = std::stol(arguments[2]);
    const auto keep = [] {};
    if (algorithm == "q-learning") {
        mdp::QLearning learner(states, 4, GAMMA, ALPHA);
        const auto update = [&](size_t s, size_t a, size_t s2, size_t, double r) { learner.stepUpdateQ(s, a, s2, r); };
        std::cout << steps_per_second(learner.getQFunction(), steps, update, keep);
    } else if (algorithm == "sarsa") {
        mdp::SARSA learner(states, 4, GAMMA, ALPHA);
        const auto update = [&](auto... step) { learner.stepUpdateQ(step...); };
        std::cout << steps_per_second(learner.getQFunction(), steps, update, keep);
    } else if (algorithm == "expected-sarsa") {
        mdp::QFunction q = mdp::makeQFunction(states, 4);
        const mdp::QGreedyPolicy greedy(q);
        const mdp::EpsilonPolicy exploring(greedy, EPSILON);
        mdp::ExpectedSARSA learner(q, exploring, GAMMA, ALPHA);
        const auto update = [&](size_t s, size_t a, size_t s2, size_t, double r) { learner.stepUpdateQ(s, a, s2, r); };
        std::cout << steps_per_second(q, steps, update, keep);
    } else if (algorithm == "double-q") {
        mdp::DoubleQLearning learner(states, 4, GAMMA, ALPHA);
        const auto update = [&](size_t s, size_t a, size_t s2, size_t, double r) { learner.stepUpdateQ(s, a, s2, r); };
        std::cout << steps_per_second(learner.getQFunction(), steps, update, keep);
    } else if (algorithm == "dyna-q") {
        const TrueModel model;
        mdp::DynaQ<TrueModel> learner(model, ALPHA, PLANNING_STEPS);
        const auto update = [&](size_t s, size_t a, size_t s2, size_t, double r) {
            learner.stepUpdateQ(s, a, s2, r);
            learner.batchUpdateQ();
        };
        std::cout << steps_per_second(learner.getQFunction(), steps, update, keep);
    } else {
        // The library's default, which drops traces under 1e-3. We keep them to 1e-9.
        mdp::SARSAL learner(states, 4, GAMMA, ALPHA, LAMBDA);
        const auto update = [&](auto... step) { learner.stepUpdateQ(step...); };
        std::cout << steps_per_second(learner.getQFunction(), steps, update, [&] { learner.clearTraces(); });
    }
}
