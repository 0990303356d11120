// The solution that most contestants would submit: cin and std::stack. It checks nothing.
#include <iostream>
#include <stack>
#include <vector>

struct Card {
    int rank;
    char suit;
};

static bool wins(std::stack<Card> hand) {
    int foundation[128] = {};
    for (bool placed = true; placed && !hand.empty();) {
        placed = false;
        std::stack<Card> waste;
        while (!hand.empty()) {
            for (int i = 0; i < 2 && !hand.empty(); i++) waste.push(hand.top()), hand.pop();
            while (!waste.empty() && waste.top().rank == foundation[int(waste.top().suit)] + 1) {
                foundation[int(waste.top().suit)]++;
                waste.pop();
                placed = true;
            }
        }
        while (!waste.empty()) hand.push(waste.top()), waste.pop();
    }
    return hand.empty();
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    for (int suits; std::cin >> suits && suits;) {
        std::vector<Card> cards(10 * suits);
        for (Card &card : cards) {
            std::cin >> card.rank >> card.suit;
            if (card.rank > 7) card.rank -= 2;
        }
        std::stack<Card> hand;
        for (auto card = cards.rbegin(); card != cards.rend(); ++card) hand.push(*card);
        std::cout << (wins(hand) ? "GANA\n" : "PIERDE\n");
    }
}
